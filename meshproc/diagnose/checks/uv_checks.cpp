// Findings about the UV layout.

#include "meshproc/diagnose/checks/checks.hpp"
#include "meshproc/diagnose/evidence/raster.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

/// Where a face crosses one of the lines of constant V along which overlaps are looked for.
struct Crossing {
    std::uint64_t line; ///< Lines of different textures have different numbers.
    float begin;
    float end;
    Index face;
};

/// As many lines as a fixed amount of work allows, so that stacked faces and long slivers cost no more than others.
double line_spacing(const Survey& survey) {
    constexpr double most_lines = 256, most_crossings = 100'000;
    const auto measure = [&](Index begin, Index end) {
        dvec3 extent(std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest(), 0);
        for (Index face = begin; face < end; ++face)
            if (survey.faces[face].mapped()) {
                const dvec2 range = y_range(uv_triangle(survey.mesh.uvs, face));
                extent = {std::min(extent.x, range.x), std::max(extent.y, range.y), extent.z + range.y - range.x};
            }
        return extent;
    };
    dvec3 all = measure(0, 0);
    for (const dvec3 block : map_blocks(survey.mesh.face_count(), survey.task, measure))
        all = {std::min(all.x, block.x), std::max(all.y, block.y), all.z + block.z};
    const double height = std::min(all.y - all.x, 1.0); // Charts parked in far tiles must not thin the lines out.
    const double mean_face = all.z / survey.mesh.face_count();
    // However deep a stack of faces is, some line must still cross it.
    const double widest = std::max(height, mean_face) / 2;
    return std::max(height / most_lines, std::min(all.z / most_crossings, widest));
}

void check_overlap(const Survey& survey, Findings& findings) {
    constexpr double least_share = 1e-4; // Of the UV area. Less is where two faces touch.
    const Mesh& mesh = survey.mesh;
    const double spacing = line_spacing(survey);
    const auto cross_lines = [&](Index face, std::vector<Crossing>& out) {
        if (!survey.faces[face].mapped())
            return;
        constexpr double off_round = 0.382; // Keeps the lines off the edges of a regular layout.
        const Triangle2 triangle = uv_triangle(mesh.uvs, face);
        const glm::i64vec2 lines(glm::clamp(glm::ceil(y_range(triangle) / spacing - off_round), -2e9, 2e9));
        const Index map = survey.map_of(face);
        const std::uint64_t texture = map != no_index ? map : survey.baked_maps.size() + mesh.materials[face];
        for (std::int64_t line = lines.x; line < lines.y; ++line)
            if (const dvec2 span = span_at(triangle, (double(line) + off_round) * spacing); span.x < span.y)
                out.push_back({texture << 32 | std::uint32_t(line), float(span.x), float(span.y), face});
    };
    std::vector<Crossing> crossings = collect<Crossing>(mesh.face_count(), survey.task, cross_lines);
    std::ranges::sort(crossings, {}, [](const Crossing& c) { return std::tie(c.line, c.begin, c.face); });

    double total = 0, repeated = 0;
    std::vector<bool> overlaps(mesh.face_count(), false);
    std::vector<Index> faces;
    const Crossing* furthest = nullptr;
    for (const Crossing& crossing : crossings) {
        total += crossing.end - crossing.begin;
        const bool same_line = furthest != nullptr && furthest->line == crossing.line;
        const float shared = same_line ? std::min(furthest->end, crossing.end) - crossing.begin : 0;
        if (shared > 2 * uv_tolerance * std::max(std::abs(crossing.begin), 1.0F)) {
            repeated += shared;
            for (const Index face : {furthest->face, crossing.face})
                if (!overlaps[face]) {
                    overlaps[face] = true;
                    faces.push_back(face);
                }
        }
        if (!same_line || crossing.end > furthest->end)
            furthest = &crossing;
    }
    if (repeated > least_share * total)
        report_faces(findings, faces, make_finding("uv-overlap", {fmt::format("{:.3g}", 100 * repeated / total)}));
}

void check_hard_edges(const Evidence& evidence, Findings& findings) {
    constexpr float visible = 10; // Degrees between the normals. The line that a smaller break leaves is too faint.
    const Survey& survey = evidence.survey;
    const Attribute<vec3>& normals = survey.normals;
    std::vector<Index> edges;
    std::ranges::copy_if(survey.edges.hard_in_chart, std::back_inserter(edges), [&](Index corner) {
        const Index opposite = survey.opposite[corner];
        const Index map = evidence.normal_map_of(face_of(corner));
        return map != no_index && map == evidence.normal_map_of(face_of(opposite)) &&
               std::min(dot(normals[corner], normals[next_corner(opposite)]),
                        dot(normals[next_corner(corner)], normals[opposite])) < std::cos(glm::radians(visible));
    });
    report_corners(findings, edges, make_finding("hard-edge-without-seam", {several(edges.size(), "hard edge")}));
}

} // namespace

Findings check_uvs(const Evidence& evidence) {
    const Survey& survey = evidence.survey;
    Findings findings;
    const std::vector<Index> collapsed = survey.faces_of_kind(FaceKind::collapsed_uvs);
    report_faces(findings, collapsed, make_finding("collapsed-uvs", {several(collapsed.size(), "triangle")}));
    const std::vector<Index> bare = survey.faces_where([&](Index face) { return !survey.mesh.uvs.has(3 * face); });
    report_faces(
        findings, bare,
        make_finding("no-uvs", {bare.size() == survey.faces.size() ? "the mesh" : several(bare.size(), "triangle")}));
    check_hard_edges(evidence, findings);
    if (bare.size() < survey.faces.size())
        check_overlap(survey, findings);
    return findings;
}

} // namespace tbn
