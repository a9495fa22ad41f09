// Findings about the surface itself.

#include "meshproc/diagnose/checks/checks.hpp"
#include "meshproc/normals.hpp"

#include <fmt/format.h>

#include <bit>

namespace tbn {
namespace {

/// Border corners that lie a rounding error from another border point of their object: a crack that was meant closed.
std::vector<Index> find_cracks(const Survey& survey) {
    const Mesh& mesh = survey.mesh;
    const std::vector<Index>& borders = survey.edges.borders;
    Array<Index> object_of(borders.size());
    std::vector<double> noise(mesh.objects.size(), 0); // Rounding grows with the coordinates.
    for (Index i = 0, object = 0; i < count_of(borders); ++i) {
        while (face_of(borders[i]) >= mesh.objects[object].first_face + mesh.objects[object].face_count)
            ++object;
        object_of[i] = object;
        const vec3 reach = glm::abs(mesh.positions[borders[i]]);
        noise[object] = std::max(noise[object], 1e-5 * std::max({reach.x, reach.y, reach.z}));
    }
    // Cells are much wider than the noise and lie off round numbers, so that few pairs straddle two.
    Array<std::uint64_t> cell(borders.size());
    for_each_index(count_of(borders), survey.task, [&](Index i) {
        const dvec3 at = glm::floor(dvec3(mesh.positions[borders[i]]) / (17.3 * noise[object_of[i]]) + 0.382);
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
        if (apart > 0 && apart <= std::min(noise[object_of[i]], edge / 100) && !reported[point]) {
            reported[point] = true;
            cracks.push_back(corner);
        }
    }
    return cracks;
}

void check_near_duplicates(const Survey& survey, Findings& findings) {
    const auto report = [&](std::span<const Index> corners, std::string message) {
        report_corners(findings, corners,
                       {.id = "near-duplicate-corners",
                        .blame = Blame::mesh,
                        .message = std::move(message),
                        .fix = "Merge vertices and UVs by a tiny distance, or weld them with a tolerance on import."});
    };
    const std::vector<Index>& edges = survey.edges.near_duplicates;
    report(edges, fmt::format("Along {}, normals or UVs differ only by rounding noise. That is enough to split the "
                              "tangents there and add vertices.",
                              several(edges.size(), "edge")));
    const std::vector<Index> cracks = find_cracks(survey);
    report(cracks, fmt::format("Rounding noise keeps {} apart from a twin, so nothing is smoothed across the crack.",
                               several(cracks.size(), "position")));
}

/// Whether computed normals would point behind far fewer faces than that.
bool computing_cures(const Survey& survey, std::size_t faces_now) {
    if (faces_now == 0)
        return false;
    NormalOptions options = survey.recipe.normals;
    options.source = NormalSource::computed;
    const Attribute<vec3> normals = corner_normals(survey.mesh, survey.topology, options, survey.task);
    const auto is_against = [&](Index face) { return state_of(survey.mesh, normals, face).against_normals; };
    return 2 * survey.faces_where(is_against).size() < faces_now;
}

} // namespace

void check_mesh(const Survey& survey, Findings& findings) {
    const std::vector<Index> degenerate = survey.faces_of_kind(FaceKind::degenerate);
    report_faces(findings, degenerate,
                 {.id = "degenerate-triangle",
                  .blame = Blame::mesh,
                  .message = fmt::format("The mesh has {} with no area. Such a triangle has no direction of its own, "
                                         "and tools disagree on its normal and tangent.",
                                         several(degenerate.size(), "triangle")),
                  .fix = "Merge vertices by distance, or dissolve degenerate faces, before you export."});

    report_corners(findings, survey.non_manifold,
                   {.id = "non-manifold",
                    .blame = Blame::mesh,
                    .message = fmt::format("At {}, more than two faces meet or two face opposite ways. Which of them "
                                           "are smoothed together depends on the tool.",
                                           several(survey.non_manifold.size(), "edge")),
                    .fix = "Delete doubled and interior faces, and make the faces point the same way."});

    const std::vector<Index> against =
        survey.faces_where([&](Index face) { return survey.faces[face].against_normals; });
    const NormalOptions& normals = survey.recipe.normals;
    Finding finding{.id = "normal-against-face",
                    .blame = Blame::mesh,
                    .message = fmt::format("On {}, a vertex normal points behind the face, which shades it dark or "
                                           "inside out.",
                                           several(against.size(), "triangle")),
                    .fix = "Flip the faces or reset their custom normals, and mark very sharp edges as hard."};
    if (!normals.split)
        finding.cure = {{"split-smoothing", "on"}};
    else if (!survey.mesh.normals.empty() && normals.source != NormalSource::computed &&
             computing_cures(survey, against.size()))
        finding.cure = {{"normals", "computed"}};
    report_faces(findings, against, std::move(finding));

    check_near_duplicates(survey, findings);
}

} // namespace tbn
