#include "meshproc/diagnose/evidence/survey.hpp"

#include <numeric>
#include <unordered_map>

namespace tbn {
namespace {

constexpr double sliver_aspect = 1e-3; // A face's height over its longest edge. Below it, rounding can turn it over.
constexpr double sliver_uv_height = uv_tolerance / 10; // The same for a thin face's height in UV space.
constexpr double behind_cosine = -0.02;                // Between a normal and its face: a degree past a right angle.
constexpr float fold_ratio = 8;        // Of two UV areas. The two sides of a real mirror are alike in size.
constexpr float normal_noise = 5e-4F;  // Radians. Four printed decimals give a third of it.
constexpr float smooth_chord = 0.035F; // Between unit normals 2 degrees apart.

template <class Vector>
auto squared(const Vector& v) {
    return dot(v, v);
}

FaceKind mapping_kind(const Mesh& mesh, Index face, bool thin) {
    if (!mesh.uvs.has(3 * face))
        return FaceKind::no_uvs;
    const auto [a, b, c] = on_face(mesh.uvs, face);
    const double longest = std::max({squared(b - a), squared(c - b), squared(a - c)});
    const double reach = std::max({squared(a), squared(b), squared(c)});
    const double determinant = uv_determinant(mesh, face);
    constexpr double rounding = std::numeric_limits<float>::epsilon();
    if (determinant * determinant <= rounding * rounding * reach * longest)
        return thin && longest > 0 ? FaceKind::sliver : FaceKind::collapsed_uvs;
    if (thin && determinant * determinant < sliver_uv_height * sliver_uv_height * longest)
        return FaceKind::sliver;
    return determinant > 0 ? FaceKind::plain : FaceKind::mirrored;
}

template <class T>
float gap(const Attribute<T>& attribute, Index a, Index b) {
    if (attribute.empty() || attribute.index[a] == attribute.index[b])
        return 0;
    return attribute.has(a) && attribute.has(b) ? glm::distance(attribute[a], attribute[b]) : 1;
}

/// An unwrap may turn a squashed triangle over by accident.
bool is_fold(const Mesh& mesh, Index face, Index neighbour) {
    const float ratio = std::abs(uv_determinant(mesh, face) / uv_determinant(mesh, neighbour));
    return ratio > fold_ratio || ratio < 1 / fold_ratio;
}

void file_edge(const Survey& survey, Index corner, Index opposite, EdgeLists& lists) {
    const FaceState here = survey.faces[face_of(corner)];
    const FaceState there = survey.faces[face_of(opposite)];
    float normal_gap = 0;
    bool noisy = false;
    for (const auto& [a, b] : {std::pair(corner, next_corner(opposite)), std::pair(next_corner(corner), opposite)}) {
        const float normal = gap(survey.normals, a, b);
        noisy |= gap(survey.mesh.uvs, a, b) + normal > 0 && uvs_meet(survey.mesh, a, b) && normal <= normal_noise;
        normal_gap = std::max(normal_gap, normal);
    }
    if (noisy && here.kind != FaceKind::degenerate && there.kind != FaceKind::degenerate)
        lists.near_duplicates.push_back(corner);
    if (!here.mapped() || !there.mapped())
        return;
    if (here.kind != there.kind && !is_fold(survey.mesh, face_of(corner), face_of(opposite)))
        lists.mirrors.push_back(corner);
    if (!uvs_continue(survey.mesh, corner, opposite))
        (normal_gap > smooth_chord ? lists.hard_seams : lists.smooth_seams).push_back(corner);
    else if (normal_gap > smooth_chord && here.kind == there.kind)
        lists.hard_in_chart.push_back(corner);
}

EdgeLists list_edges(const Survey& survey) {
    const auto list_block = [&](Index begin, Index end) {
        EdgeLists lists;
        for (Index corner = begin; corner < end; ++corner) {
            const Index opposite = survey.opposite[corner];
            if (opposite < corner)
                file_edge(survey, corner, opposite, lists);
            else if (opposite == no_index && survey.faces[face_of(corner)].kind != FaceKind::degenerate)
                lists.borders.push_back(corner);
        }
        return lists;
    };
    EdgeLists all;
    for (const EdgeLists& block : map_blocks(survey.mesh.corner_count(), survey.task, list_block, 4 * default_block))
        for (const auto list : {&EdgeLists::borders, &EdgeLists::smooth_seams, &EdgeLists::hard_seams,
                                &EdgeLists::hard_in_chart, &EdgeLists::mirrors, &EdgeLists::near_duplicates})
            (all.*list).insert((all.*list).end(), (block.*list).begin(), (block.*list).end());
    return all;
}

Array<float> shares_of_surface(const Mesh& mesh, const Task& task) {
    std::vector<double> scales; // Of areas.
    for (const Object& object : mesh.objects)
        scales.push_back(std::pow(std::abs(glm::determinant(glm::dmat3(object.transform))), 2 / 3.0));
    const auto each_area = [&](auto&& visit) {
        return map_blocks(mesh.face_count(), task, [&](Index begin, Index end) {
            double sum = 0;
            each_face(mesh, begin, end, [&](Index face, Index object) {
                sum += visit(face, glm::length(face_cross(mesh, face)) * scales[object]);
            });
            return sum;
        });
    };
    const std::vector<double> sums = each_area([](Index, double area) { return area; });
    const double total = std::max(std::accumulate(sums.begin(), sums.end(), 0.0), std::numeric_limits<double>::min());
    Array<float> shares(mesh.face_count());
    each_area([&](Index face, double area) { return shares[face] = float(area / total); });
    return shares;
}

} // namespace

float Survey::share_of(std::span<const Index> some_faces) const {
    std::vector<bool> counted(some_faces.empty() ? 0 : shares.size());
    double sum = 0;
    for (const Index face : some_faces) {
        sum += counted[face] ? 0 : shares[face];
        counted[face] = true;
    }
    return std::min(float(sum), 1.0F);
}

FaceState state_of(const Mesh& mesh, const Attribute<vec3>& normals, Index face) {
    const dvec3 along = face_cross(mesh, face);
    const double longest = longest_edge_squared(mesh, face);
    const double area = glm::length(along);
    if (has_no_area(area, longest))
        return {FaceKind::degenerate, false};
    const bool thin = area < sliver_aspect * longest;
    const auto [n0, n1, n2] = on_face(normals, face);
    const double facing = std::min({dot(along, dvec3(n0)), dot(along, dvec3(n1)), dot(along, dvec3(n2))});
    return {mapping_kind(mesh, face, thin), !thin && facing < behind_cosine * area};
}

Survey::Survey(Analyzer& analyzer, const Recipe& its_recipe, const Textures& its_maps, const Task& its_task)
    : mesh_(analyzer.mesh(its_recipe.mesh_options())),
      topology_(analyzer.topology(its_recipe.mesh_options(), its_task)),
      edges_(analyzer.edges(its_recipe.mesh_options(), its_task)), normals_(analyzer.normals(its_recipe, its_task)),
      frames_(analyzer.frames(its_recipe, its_task)), model(*analyzer.model()), recipe(its_recipe), maps(its_maps),
      task(its_task), faces(mesh.face_count()), map_of_material(analyzer.model()->materials.size(), no_index) {
    for_each_index(mesh.face_count(), task, [&](Index face) { faces[face] = state_of(mesh, normals, face); });
    shares = shares_of_surface(mesh, task);
    edges = list_edges(*this);

    std::unordered_map<const void*, Index> known;
    for (Index material = 0; material < std::min(count_of(maps), count_of(map_of_material)); ++material) {
        const Texture& map = maps[material];
        if (map.identity() == nullptr || map.origin != Texture::Origin::file)
            continue;
        const auto [found, is_new] = known.try_emplace(map.identity(), count_of(baked_maps));
        if (is_new)
            baked_maps.push_back(&map);
        map_of_material[material] = found->second;
    }
}

std::vector<Index> unsplit_mirrors(const Survey& survey) {
    return collect<Index>(count_of(survey.edges.mirrors), survey.task, [&](Index i, std::vector<Index>& out) {
        const Index corner = survey.edges.mirrors[i];
        if (splits_across(survey.mesh, survey.frames, corner, survey.opposite[corner]).has(Split::unsplit_mirror))
            out.push_back(corner);
    });
}

std::vector<Index> edge_ends(std::span<const Index> edges) {
    std::vector<Index> corners;
    for (const Index corner : edges)
        corners.insert(corners.end(), {corner, next_corner(corner)});
    return corners;
}

std::vector<Index> spread_sample(Index count, Index most) {
    std::vector<Index> chosen(std::min(count, most));
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        const std::size_t begin = i * count / chosen.size();
        const std::size_t end = (i + 1) * count / chosen.size();
        chosen[i] = static_cast<Index>(begin + (i * 0x9E3779B97F4A7C15 >> 32) % (end - begin));
    }
    return chosen;
}

std::vector<Index> spread_sample(std::span<const Index> items, Index most) {
    std::vector<Index> chosen = spread_sample(count_of(items), most);
    for (Index& item : chosen)
        item = items[item];
    return chosen;
}

} // namespace tbn
