// Findings about the surface itself.

#include "meshproc/diagnose/checks/checks.hpp"
#include "meshproc/normals.hpp"

#include <fmt/format.h>

#include <bit>

namespace tbn {
namespace {

/// Border corners that lie a rounding error from another border point of their object: a crack that was meant closed.
std::vector<Index> find_cracks(const Survey& survey) {
    constexpr double rounding = 1e-5;     // Of the largest coordinate: what five printed digits lose.
    constexpr double edge_share = 0.01;   // A gap that is wider than this share of its edge may be meant.
    constexpr double cell_width = 17.3;   // Times the rounding. Cells are wide and lie off round numbers,
    constexpr double cell_offset = 0.382; // so that few pairs straddle two.
    const Mesh& mesh = survey.mesh;
    const std::vector<Index>& borders = survey.edges.borders;
    Array<Index> object_of(borders.size());
    std::vector<double> noise(mesh.objects.size(), 0); // Rounding grows with the coordinates.
    for (Index i = 0, object = 0; i < count_of(borders); ++i) {
        while (face_of(borders[i]) >= mesh.objects[object].first_face + mesh.objects[object].face_count)
            ++object;
        object_of[i] = object;
        const vec3 reach = glm::abs(mesh.positions[borders[i]]);
        noise[object] = std::max(noise[object], rounding * std::max({reach.x, reach.y, reach.z}));
    }

    Array<std::uint64_t> cell(borders.size());
    for_each_index(count_of(borders), survey.task, [&](Index i) {
        const dvec3 at =
            glm::floor(dvec3(mesh.positions[borders[i]]) / (cell_width * noise[object_of[i]]) + cell_offset);
        cell[i] = object_of[i];
        for (int axis = 0; axis < 3; ++axis)
            cell[i] =
                (cell[i] << 16 ^ cell[i] >> 32 ^ static_cast<std::uint64_t>(at[axis] + 8192)) * 0x9E3779B97F4A7C15;
    });
    Array<Index> table(std::bit_ceil(2 * borders.size() + 1), no_index);
    std::vector<bool> reported(survey.topology.point_count(), false);
    std::vector<Index> cracks;
    for (Index i = 0; i < count_of(borders); ++i) {
        if (i % default_block == 0)
            survey.task.check();
        std::size_t slot = cell[i] >> 32 & (table.size() - 1);
        while (table[slot] != no_index && cell[table[slot]] != cell[i])
            slot = (slot + 1) & (table.size() - 1);
        if (table[slot] == no_index)
            table[slot] = i;
        const Index corner = borders[i];
        const dvec3 here = mesh.positions[corner];
        const double apart = glm::distance(here, dvec3(mesh.positions[borders[table[slot]]]));
        const double edge = glm::distance(here, dvec3(mesh.positions[next_corner(corner)]));
        const Index point = survey.topology.point_of(mesh, corner);
        if (apart > 0 && apart <= std::min(noise[object_of[i]], edge_share * edge) && !reported[point]) {
            reported[point] = true;
            cracks.push_back(corner);
        }
    }
    return cracks;
}

void check_near_duplicates(const Survey& survey, Findings& findings) {
    const auto report = [&](std::span<const Index> corners, std::string_view message) {
        report_corners(findings, corners, make_finding("near-duplicate-corners", {message}));
    };
    const std::vector<Index>& edges = survey.edges.near_duplicates;
    report(edges, fmt::format("Along {}, normals or UVs differ only by rounding noise. That is enough to split the "
                              "tangents there and add vertices.",
                              several(edges.size(), "edge")));
    const std::vector<Index> cracks = find_cracks(survey);
    report(cracks, fmt::format("Rounding noise keeps {} apart from a twin, so nothing is smoothed across the crack.",
                               several(cracks.size(), "position")));
}

/// The change of normals under which none points behind its face, if there is one.
Cure cure_for_normals(const Survey& survey) {
    NormalOptions options = survey.recipe.normals;
    const Cure cure = options.split ? Cure{.normals = NormalSource::computed} : Cure{.rule_on = Split::smoothing};
    if (options.split && (survey.mesh.normals.empty() || options.source == NormalSource::computed))
        return {};
    options.source = cure.normals.value_or(options.source);
    options.split = true;
    const Attribute<vec3> normals = corner_normals(survey.mesh, survey.topology, options, survey.task);
    const auto is_against = [&](Index face) { return state_of(survey.mesh, normals, face).against_normals; };
    return survey.faces_where(is_against).empty() ? cure : Cure{};
}

} // namespace

Findings check_mesh(const Evidence& evidence) {
    const Survey& survey = evidence.survey;
    Findings findings;
    const std::vector<Index> degenerate = survey.faces_of_kind(FaceKind::degenerate);
    report_faces(findings, degenerate, make_finding("degenerate-triangle", {several(degenerate.size(), "triangle")}));
    report_corners(findings, survey.non_manifold,
                   make_finding("non-manifold", {several(survey.non_manifold.size(), "edge")}));
    const std::vector<Index> against =
        survey.faces_where([&](Index face) { return survey.faces[face].against_normals; });
    if (!against.empty())
        report_faces(findings, against, make_finding("normal-against-face", {several(against.size(), "triangle")}),
                     cure_for_normals(survey));
    check_near_duplicates(survey, findings);
    return findings;
}

} // namespace tbn
