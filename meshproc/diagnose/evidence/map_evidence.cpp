#include "meshproc/diagnose/evidence/map_evidence.hpp"

namespace tbn {
namespace {

MapEvidence examine_map(const Survey& survey, MapUse use) {
    MapEvidence map;
    use.texture = use.texture.in_full(map.loading, survey.task);
    map.is_normal_map = use.texture.image && use.texture.origin == Texture::Origin::file;
    if (!map.is_normal_map)
        return map;
    map.file = use.texture.binding.source.name;
    map.faces = spread_sample(use.faces, Finding::max_faces);
    map.has_no_blue = use.texture.blue_rebuilt;
    map.content = examine_content(survey, use);
    map.seams = measure_seams(survey, use);
    if (map.content.kind != MapKind::tangent_space)
        return map;
    map.unpadded = unpadded_edges(survey, use);
    map.table = measure_candidates(survey, use, map.content, map.unpadded.empty() ? 0 : filter_reach);
    if (!map.table.edges.empty())
        map.verdict = decide(map.table, measure_curl(survey, use, map.content.gamma), survey.recipe.decoding.green);
    return map;
}

} // namespace

std::vector<MapEvidence> examine_maps(const Survey& survey) {
    std::vector<MapUse> uses = list_map_uses(survey);
    std::vector<MapEvidence> maps(uses.size());
    for_each_image(count_of(uses), survey.task, [&](Index i) { maps[i] = examine_map(survey, std::move(uses[i])); });
    return maps;
}

} // namespace tbn
