#include "meshproc/diagnose/evidence/map_evidence.hpp"

#include "meshproc/diagnose/evidence/outlines.hpp"

namespace tbn {
namespace {

/// The corners whose edge ends an island of another UV set.
std::vector<Index> border_edges(const Survey& survey, const MapUse& use, const Attribute<vec2>& uvs) {
    std::vector<Index> edges;
    for (const Index face : use.faces)
        for (Index corner = 3 * face; corner < 3 * face + 3 && uvs.has(corner); ++corner) {
            const Index opposite = survey.opposite[corner];
            const auto meets = [&](Index a, Index b) { return uvs.has(b) && distance(uvs[a], uvs[b]) <= uv_tolerance; };
            if (opposite == no_index || !meets(corner, next_corner(opposite)) || !meets(next_corner(corner), opposite))
                edges.push_back(corner);
        }
    return edges;
}

LayoutVerdict judge_layout(const Survey& survey, const MapUse& use, const Image& image) {
    constexpr float clear_match = 8; // Of 131 maps on a wrong layout, one reached this.
    constexpr float least_odds = 3;  // Of the other layout's match to this one's.

    constexpr float far_better = 0.4F; // Times the present error of shading, for two layouts that are much alike.
    LayoutVerdict verdict;
    const std::optional<Outlines> layout = outlines_of(survey.mesh.uvs, use.faces, use.chart_edges, survey.task);
    if (!layout && survey.model.stored_uv_sets == 1)
        return verdict;
    const Outlines outlines = outlines_of(image, survey.task);
    verdict.match = layout ? outline_match(outlines, *layout, false) : 0;
    const float flipped = layout ? outline_match(outlines, *layout, true) : 0;
    verdict.is_upside_down = flipped >= std::max(clear_match, least_odds * verdict.match);
    verdict.other_match = verdict.is_upside_down ? flipped : 0;
    verdict.is_confirmed = verdict.match >= std::max(clear_match, flipped);
    for (int set = 0; Index(set) < survey.model.stored_uv_sets; ++set) {
        const Attribute<vec2>& uvs = survey.mesh.stored_uv_set(Index(set));
        if (&uvs == &survey.mesh.uvs || uvs.empty())
            continue;
        const std::optional<Outlines> other = outlines_of(uvs, use.faces, border_edges(survey, use, uvs), survey.task);
        const float match = other ? outline_match(outlines, *other, false) : 0;
        const auto error_on = [&](std::optional<int> it) {
            return std::min(fit_uv_set(survey, use, readings[0], it).off_face,
                            fit_uv_set(survey, use, readings[1], it).off_face);
        };
        if (match > std::max({clear_match, verdict.match, verdict.other_match}) &&
            (match >= least_odds * verdict.match || error_on(set) < far_better * error_on({})))
            verdict = {verdict.match, match, false, set};
    }
    return verdict;
}

/// Curl and outlines need no more texels than this along a side.
Shared<Image> reduced(Shared<Image> image) {
    constexpr int longest_side = 2048;
    while (std::max(image->width, image->height) > longest_side)
        image = std::make_shared<const Image>(halved(*image));
    return image;
}

void change_texels(MapUse& use, const std::function<vec4(vec4)>& change, bool upside_down = false) {
    use.texture.image = std::make_shared<const Image>(with_texels(*use.texture.image, change, upside_down));
}

/// For a map that lies the right way up on the right UVs.
void examine_on_mesh(const Survey& survey, const MapUse& use, ReadingEvidence& evidence, MapEvidence& map) {
    const Green green_in_force = survey.recipe.decoding.green;
    evidence.tilt = vote_on_face_tilt(survey, use);
    evidence.bevels = vote_on_bevels(survey, use);
    map.unpadded = unpadded_edges(survey, use);
    map.jumps = jumps_at_hard_edges(survey, use);
    map.table = measure_candidates(survey, use, map.unpadded.empty() ? 0 : filter_reach);
    if (!map.table.edges.empty())
        evidence.seams = reading_by_seams(map.table, measure_curl(survey, use), green_in_force);
    map.reading = judge_reading(evidence);

    // Under other normals than it was baked for, the mesh's votes mean nothing. So the usual reading is tried first.
    const Reading usual =
        map.reading.reading.value_or(evidence.curl.unanimous().value_or(Reading{.green = green_in_force}))
            .with_red_unflipped();
    map.surface = judge_surface(survey, use, usual);
    if (map.surface.baked_for || map.surface.doubts_normals) {
        evidence.tilt = evidence.bevels = {};
        map.reading = judge_reading(evidence);
    } else if (map.reading.reading.value_or(usual) != usual) {
        map.surface = judge_surface(survey, use, *map.reading.reading);
    }
    map.cancels_gradients = map.reading.reading && evidence.tilt.favourite() == map.reading.reading &&
                            evidence.tilt.prefers_to_opposite(*map.reading.reading);
    if (map.table.edges.empty())
        return;
    const Reading reading = map.reading.reading.value_or(Reading{.green = green_in_force}).with_red_unflipped();
    map.bases = judge_bases(map.table, reading, evidence.seams == reading);
    map.has_open_seams = has_open_seams(map.table);
}

MapEvidence examine_map(const Survey& survey, MapUse use) {
    constexpr float unit_tolerance =
        0.1F; // Of the mean length. Painted and filtered maps of real slopes stay below it.
    MapEvidence map;
    use.texture = use.texture.in_full(map.loading, survey.task);
    map.is_normal_map = use.texture.image && use.texture.origin == Texture::Origin::file;
    if (!map.is_normal_map)
        return map;
    const bool is_alone = survey.model.is_stand_in;
    map.file = use.texture.binding.source.name;
    map.faces = spread_sample(use.faces, Finding::max_faces);
    map.share = survey.share_of(use.faces);
    map.size = {use.texture.image->width, use.texture.image->height};
    for (const Index face : spread_sample(use.faces, 1000))
        if (const float strength = survey.maps[survey.mesh.materials[face]].binding.strength;
            std::abs(strength - 1) > std::abs(map.strength - 1))
            map.strength = strength;
    map.has_no_blue = use.texture.blue_rebuilt;
    map.x_in_alpha = use.texture.x_in_alpha;
    if (!is_alone)
        map.seams = measure_seams(survey, use);
    if (map.x_in_alpha && !use.texture.is_unpacked)
        change_texels(use, unpacked_from_alpha);
    map.content = examine_content(survey, use);
    if (map.content.kind != MapKind::tangent_space || use.faces.empty())
        return map;
    if (!map.content.is_plain())
        change_texels(use, [&](vec4 texel) { return map.content.restored(texel); });

    Shared<Image> small = reduced(use.texture.image);
    if (!is_alone)
        map.layout = judge_layout(survey, use, *small);
    if (map.layout.is_upside_down) {
        change_texels(use, std::identity(), true);
        small = reduced(use.texture.image);
    }
    const Attribute<vec2>& uvs =
        map.layout.uv_set ? survey.mesh.stored_uv_set(Index(*map.layout.uv_set)) : survey.mesh.uvs;
    const Grid<std::uint8_t> covered = coverage_of(uvs, use.faces, {small->width, small->height});
    map.blocks = measure_blocks(*use.texture.image, covered);
    ReadingEvidence evidence{
        vote_on_curl(*small, covered, survey.task), map.blocks.length_error < unit_tolerance, {}, {}, {}};
    if (is_alone || map.layout.uv_set)
        map.reading = judge_reading(evidence);
    else
        examine_on_mesh(survey, use, evidence, map);
    return map;
}

} // namespace

std::vector<MapEvidence> examine_maps(const Survey& survey) {
    std::vector<MapUse> uses = list_map_uses(survey);
    std::vector<MapEvidence> maps(uses.size());
    for_each_image(count_of(uses), survey.task, [&](Index i) { maps[i] = examine_map(survey, std::move(uses[i])); });
    return maps;
}

MapContent examine_first_content(const Survey& survey) {
    const std::vector<MapUse> uses = list_map_uses(survey);
    return uses.empty() || !uses[0].texture.image || uses[0].texture.x_in_alpha ? MapContent()
                                                                                : examine_content(survey, uses[0]);
}

} // namespace tbn
