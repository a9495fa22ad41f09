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

/// Where the file's own normals are used, the way that faces are joined changes no normal.
float least_share_for_joins(const Survey& survey) {
    return uses_stored_normals(survey.mesh, survey.recipe.normals) ? never_seen : visible_share;
}

void check_near_duplicates(const Evidence& evidence, Findings& findings) {
    constexpr float visible_cosine = 0.985F; // Of 10 degrees between two tangents, which a usual map makes 3.
    const Survey& survey = evidence.survey;
    const auto report = [&](std::span<const Index> corners, float least_share, std::string_view message) {
        report_faces(findings, evidence, faces_of(corners), make_finding("near-duplicate-corners", {message}), {},
                     least_share);
    };
    const std::vector<Index>& edges = survey.edges.near_duplicates;
    std::vector<Index> parted;
    for (const Index corner : edges)
        if (dot(survey.frames[corner].tangent, survey.frames[next_corner(survey.opposite[corner])].tangent) <
                visible_cosine &&
            !survey.recipe.tangents.stored)
            parted.push_back(face_of(corner));
    report(edges, share_with_tangents(evidence, parted) < visible_share ? never_seen : 0,
           fmt::format("Along {}, normals or UVs differ only by a rounding error. That is enough to split the "
                       "tangents there and add vertices.",
                       several(edges.size(), "edge")));
    const std::vector<Index> cracks = find_cracks(survey);
    report(cracks, least_share_for_joins(survey),
           fmt::format(
               "At {}, vertices miss each other by only a rounding error, so nothing is smoothed across the crack.",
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

std::vector<Index> faces_of_objects(const Mesh& mesh, std::span<const Index> objects) {
    std::vector<Index> faces;
    for (const Index object : objects)
        for (Index i = 0; i < mesh.objects[object].face_count; ++i)
            faces.push_back(mesh.objects[object].first_face + i);
    return faces;
}

/// "\"lid\" is", or "3 objects are".
std::string objects_text(const Mesh& mesh, std::span<const Index> objects, std::string_view one,
                         std::string_view more) {
    return objects.size() == 1 ? fmt::format("The object {} {}", excerpt(mesh.objects[objects[0]].name), one)
                               : fmt::format("{} {}", several(objects.size(), "object"), more);
}

void check_facing(const Evidence& evidence, Findings& findings) {
    constexpr float most = 0.5F; // Of the surface. A smaller inward shell may be a room, a sky or an outline.
    const Survey& survey = evidence.survey;
    std::vector<Index> inside_out, miswound;
    for (const InwardShell& shell : evidence.inward)
        (shell.normals_point_out ? miswound : inside_out).push_back(shell.object);
    if (!inside_out.empty()) {
        const std::vector<Index> faces = faces_of_objects(survey.mesh, inside_out);
        Finding finding =
            on_faces(evidence, faces, make_finding("inside-out", {objects_text(survey.mesh, inside_out, "is", "are")}));
        const bool is_two_sided = std::ranges::all_of(
            faces, [&](Index face) { return survey.model.materials[survey.mesh.materials[face]].two_sided; });
        finding.severity = finding.share < visible_share          ? Severity::note
                           : finding.share < most || is_two_sided ? Severity::warning
                                                                  : Severity::error;
        findings.push_back(std::move(finding));
    }

    const std::vector<Index> against =
        survey.faces_where([&](Index face) { return survey.faces[face].against_normals; });
    if (against.empty())
        return;
    Finding finding = make_finding("normal-against-face", {several(against.size(), "triangle")});
    if (!miswound.empty()) {
        finding.message += fmt::format(" {} closed, with normals that point out and faces that are wound inward.",
                                       objects_text(survey.mesh, miswound, "is", "are"));
        finding.fix = "Reverse the winding of the faces, and keep the normals as they are. Normals that are recomputed "
                      "from this winding would point inward.";
    }
    report_faces(findings, evidence, against, std::move(finding), miswound.empty() ? cure_for_normals(survey) : Cure{},
                 visible_share);
}

void check_pillows(const Evidence& evidence, Findings& findings) {
    const Survey& survey = evidence.survey;
    const auto report = [&](const SurfaceVerdict& verdict, std::span<const Index> faces, float share) {
        if (!verdict.flattened ||
            (verdict.baked_for && verdict.baked_for->surface.cure != verdict.flattened->surface.cure))
            return;
        Finding finding =
            on_faces(evidence, faces,
                     make_finding("pillowed-faces", {fmt::format("{:.0f}", 100 * verdict.as_it_is.flat_share),
                                                     fmt::format("{:.0f}", 100 * verdict.flattened->flat_share)}),
                     verdict.flattened->surface.cure);
        finding.count = 1;
        finding.share = share * verdict.flattened->flat_share;
        finding.degrees = verdict.flattened->change;
        finding.severity = finding.share < visible_share ? Severity::note : finding.severity;
        if (survey.recipe.tangents.stored)
            finding.cure.tangents = Preset::mikktspace;
        findings.push_back(std::move(finding));
    };
    for (const MapEvidence& map : evidence.maps)
        report(map.surface, map.faces, map.share);
    // A mesh with no map at all may be waiting for a bake that flattens it.
    MapUse bare;
    bare.faces = survey.faces_where([&](Index face) {
        return survey.map_of(face) == no_index && !survey.model.materials[survey.mesh.materials[face]].normal_map;
    });
    if (const float share = survey.share_of(bare.faces);
        share >= visible_share && survey.recipe.normals.split && !survey.mesh.normals.empty())
        report(judge_surface(survey, bare, {}), bare.faces, share);
}

} // namespace

Findings check_mesh(const Evidence& evidence) {
    constexpr double many_degenerate = 0.05; // Of the triangles. They cannot be seen, but so many are a mistake.
    const Survey& survey = evidence.survey;
    const Mesh& mesh = survey.mesh;
    Findings findings;
    const std::vector<Index> degenerate = survey.faces_of_kind(FaceKind::degenerate);
    report_faces(findings, evidence, degenerate,
                 make_finding("degenerate-triangle", {several(degenerate.size(), "triangle")}), {},
                 double(degenerate.size()) < many_degenerate * mesh.face_count() ? never_seen : 0);
    report_faces(findings, evidence, faces_of(survey.non_manifold),
                 make_finding("non-manifold", {several(survey.non_manifold.size(), "edge")}), {},
                 least_share_for_joins(survey));
    check_facing(evidence, findings);
    check_pillows(evidence, findings);
    check_near_duplicates(evidence, findings);
    std::vector<Index> mirrored;
    for (Index object = 0; object < count_of(mesh.objects); ++object)
        if (glm::determinant(glm::dmat3(mesh.objects[object].transform)) < 0)
            mirrored.push_back(object);
    if (!mirrored.empty())
        findings
            .emplace_back(on_faces(evidence, faces_of_objects(mesh, mirrored),
                                   make_finding("negative-scale", {objects_text(mesh, mirrored, "has", "have")})))
            .count = mirrored.size();
    return findings;
}

} // namespace tbn
