// Findings about the frames of the recipe in force.

#include "meshproc/diagnose/checks/checks.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

/// Whether U makes a full turn around the point in small steps. A large step is a seam, which splitting deals with.
bool is_pole(const Survey& survey, Index point) {
    constexpr float large_step = 0.17F; // The cosine of 80 degrees.
    const std::span<const Index> star = survey.topology.star(point);
    const vec3 normal = survey.normals[star[star.size() / 2]];
    const auto direction = [&](Index corner) {
        return unit_or_zero(project_to_plane(face_tangent(survey.mesh, face_of(corner)), normal));
    };
    float turn = 0;
    for (const Index corner : star) {
        const FaceState face = survey.faces[face_of(corner)];
        const Index opposite = survey.opposite[corner];
        if (face.kind == FaceKind::degenerate)
            continue;
        if (opposite == no_index || !face.mapped() || !survey.faces[face_of(opposite)].mapped() ||
            dot(survey.normals[corner], normal) < 0.999F)
            return false;
        const vec3 here = direction(corner);
        const vec3 there = direction(opposite);
        if (dot(here, there) < large_step)
            return false;
        turn += std::atan2(dot(cross(here, there), normal), dot(here, there));
    }
    return std::abs(turn) > pi;
}

/// A corner this sharp has no weight, so its frame may be made up with nothing having cancelled.
bool is_needle(const Mesh& mesh, Index corner) {
    const auto toward = [&](Index other) { return unit_or_zero(mesh.positions[other] - mesh.positions[corner]); };
    return dot(toward(next_corner(corner)), toward(previous_corner(corner))) > 0.9999F;
}

/// A corner of each point where U whirls, or where the faces' tangents cancel.
std::vector<Index> find_poles(const Survey& survey, std::span<const Index> unsplit) {
    enum class Mark : std::uint8_t { none, on_seam, cancels };
    const Mesh& mesh = survey.mesh;
    std::vector<Mark> marks(survey.topology.point_count(), Mark::none);
    const auto mark_ends = [&](std::span<const Index> edges, Mark mark) {
        for (const Index end : edge_ends(edges))
            marks[survey.topology.point_of(mesh, end)] = mark;
    };
    mark_ends(survey.edges.smooth_seams, Mark::on_seam); // Inside a chart, U cannot turn full circle.
    if (!survey.recipe.tangents.stored && std::ranges::any_of(survey.frames.values, &Frame::made_up))
        for (Index corner = 0; corner < mesh.corner_count(); ++corner)
            if (survey.frames[corner].made_up && survey.faces[face_of(corner)].mapped() && !is_needle(mesh, corner))
                marks[survey.topology.point_of(mesh, corner)] = Mark::cancels;
    mark_ends(unsplit, Mark::none);
    return collect<Index>(count_of(marks), survey.task, [&](Index point, std::vector<Index>& out) {
        if (marks[point] == Mark::cancels || (marks[point] == Mark::on_seam && is_pole(survey, point)))
            out.push_back(survey.topology.first_corner(point));
    });
}

} // namespace

std::vector<Index> unsplit_mirrors(const Survey& survey) {
    return collect<Index>(count_of(survey.edges.mirrors), survey.task, [&](Index i, std::vector<Index>& out) {
        const Index corner = survey.edges.mirrors[i];
        if (breaks_across(survey.mesh, survey.frames, survey.recipe.tangents, corner, survey.opposite[corner])
                .has(Break::unsplit_mirror))
            out.push_back(corner);
    });
}

void report_unsplit_mirrors(const Survey& survey, std::span<const Index> edges, Findings& findings) {
    const bool stored = survey.recipe.tangents.stored;
    report_corners(
        findings, edges,
        {.id = "mirror-not-split",
         .severity = Severity::error,
         .blame = Blame::tangents,
         .message = fmt::format("Along {} where the UVs are mirrored, {} one frame to both sides, which "
                                "need opposite ones. A smeared band runs down the mirror line.",
                                several(edges.size(), "edge"), stored ? "the file gives" : "this pipeline gives"),
         .fix = "Split the vertices on the mirror line before averaging, as MikkTSpace does, and do not "
                "weld them again afterwards.",
         .cure = {stored ? CureSetting{"tangents", "mikktspace"} : CureSetting{"split-mirror", "on"}}});
}

void check_frames(const Survey& survey, Findings& findings) {
    const TangentOptions& options = survey.recipe.tangents;
    const std::vector<Index> unsplit =
        options.stored || options.split_mirror ? std::vector<Index>() : unsplit_mirrors(survey);
    report_unsplit_mirrors(survey, unsplit, findings);

    const std::vector<Index> poles = find_poles(survey, unsplit);
    report_corners(
        findings, poles,
        {.id = "tangent-pole",
         .severity = Severity::note,
         .blame = Blame::mesh,
         .message = fmt::format("U turns full circle around {}, as at the pole of a globe. No continuous "
                                "frame can exist there, so a normal map pinches.",
                                several(poles.size(), "point")),
         .fix = "If it shows, give the area around the pole its own flat UV island, or keep the map flat there."});
}

} // namespace tbn
