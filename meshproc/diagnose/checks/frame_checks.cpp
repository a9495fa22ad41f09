// Findings about the frames of the recipe in force.

#include "meshproc/diagnose/checks/checks.hpp"
#include "meshproc/diagnose/evidence/patch.hpp"

namespace tbn {
namespace {

/// Whether U makes a full turn around the point in small steps. A large step is a seam, which splitting deals with.
bool is_pole(const Survey& survey, Index point) {
    constexpr float large_step = 0.17F;   // The cosine of 80 degrees.
    constexpr float same_normal = 0.999F; // The cosine of 2.5 degrees. A hard edge ends the turn.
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
            dot(survey.normals[corner], normal) < same_normal)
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
    constexpr float needle_cosine = 0.9999F; // Of 0.8 degrees.
    const auto toward = [&](Index other) { return unit_or_zero(mesh.positions[other] - mesh.positions[corner]); };
    return dot(toward(next_corner(corner)), toward(previous_corner(corner))) > needle_cosine;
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
    if (!survey.recipe.tangents.stored &&
        std::ranges::any_of(survey.frames.values, [](const Frame& frame) { return frame.made_up; }))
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

void report_unsplit_mirrors(Findings& findings, const Evidence& evidence, std::span<const Index> edges,
                            std::string_view culprit, const Cure& cure) {
    if (edges.empty())
        return;
    const Survey& survey = evidence.survey;
    std::vector<Index> points = edge_ends(edges);
    for (Index& point : points)
        point = survey.topology.point_of(survey.mesh, point);
    report_frames(findings, evidence, faces_around(survey.topology, std::move(points)),
                  make_finding("mirror-not-split", {several(edges.size(), "edge"), culprit}), cure);
    findings.back().count = edges.size();
    findings.back().faces = on_faces(evidence, faces_of(edges), {}).faces;
}

Findings check_frames(const Evidence& evidence) {
    const Survey& survey = evidence.survey;
    const TangentOptions& options = survey.recipe.tangents;
    const std::vector<Index> unsplit =
        options.stored || options.split_mirror ? std::vector<Index>() : unsplit_mirrors(survey);
    const std::vector<Index> poles = find_poles(survey, unsplit);
    Findings findings;
    report_unsplit_mirrors(findings, evidence, unsplit, "this pipeline", {.rule_on = Split::mirror});
    report_faces(findings, evidence, faces_of(poles), make_finding("tangent-pole", {several(poles.size(), "point")}));
    return findings;
}

} // namespace tbn
