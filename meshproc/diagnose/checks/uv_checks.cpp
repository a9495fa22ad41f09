// Findings about the UV layout.

#include "meshproc/diagnose/checks/checks.hpp"
#include "meshproc/diagnose/evidence/raster.hpp"

#include <fmt/format.h>

#include <unordered_set>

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

void check_overlap(const Evidence& evidence, Findings& findings) {
    const Survey& survey = evidence.survey;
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
        report_faces(findings, evidence, faces,
                     make_finding("uv-overlap", {fmt::format("{:.3g}", 100 * repeated / total)}));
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
    // The line shows only where the two sides hold different texels.
    constexpr float many = 0.1F; // Of the surface, the faces beside such edges. A line covers little of each.
    std::vector<Index> jumps;
    for (const MapEvidence& map : evidence.maps)
        std::ranges::transform(map.jumps, std::back_inserter(jumps), face_of);
    report_faces(findings, evidence, faces_of(edges),
                 make_finding("hard-edge-without-seam", {several(edges.size(), "hard edge")}), {},
                 survey.share_of(jumps) < many ? never_seen : 0);
}

/// A way of storing UVs with few bits.
struct UvGrid {
    std::string_view name;
    float (*step_at)(float value);
};

constexpr std::array uv_grids{
    UvGrid{"16-bit floats",
           [](float value) { return std::ldexp(1.0F, std::ilogb(std::max(std::abs(value), 1e-4F)) - 10); }},
    UvGrid{"8 bits", [](float) { return 1 / 255.0F; }}, UvGrid{"two decimals", [](float) { return 0.01F; }}};

/// The largest step of the grid that these values lie on, or 0 if they do not. Round numbers lie on any grid, so some
/// must need its last digit.
float grid_step(std::span<const float> values, const UvGrid& grid) {
    constexpr float tolerance = 0.01F;        // Of a step.
    constexpr std::size_t fewest_odd = 2;     // Distinct values that need the last digit of a grid of floats.
    constexpr std::size_t fewest_values = 40; // On an even grid. A layout that was typed in has fewer.
    const bool is_even = grid.step_at(1) == grid.step_at(2);
    std::set<float> odd;
    float largest = 0;
    for (const float value : values) {
        const float step = grid.step_at(value), steps = value / step;
        if (std::abs(steps - std::round(steps)) > tolerance)
            return 0;
        if (std::fmod(std::round(steps), 2.0F) != 0 && (!is_even || std::fmod(std::round(steps), 5.0F) != 0)) {
            odd.insert(value);
            largest = std::max(largest, step);
        }
    }
    return odd.size() >= (is_even ? fewest_values : fewest_odd) ? largest : 0;
}

void check_precision(const Evidence& evidence, Index map, std::span<const Index> faces, Findings& findings) {
    constexpr Index most_faces = 1000;
    const Mesh& mesh = evidence.survey.mesh;
    std::array<std::vector<float>, 2> values; // Some formats store V downward.
    for (const Index face : spread_sample(faces, most_faces))
        for (const vec2 uv : on_face(mesh.uvs, face)) {
            values[0].insert(values[0].end(), {uv.x, uv.y});
            values[1].insert(values[1].end(), {uv.x, 1 - uv.y});
        }
    const ivec2 size = evidence.maps[map].size;
    for (const UvGrid& grid : uv_grids)
        if (const float texels =
                std::max(grid_step(values[0], grid), grid_step(values[1], grid)) * float(std::max(size.x, size.y));
            texels > 2) // Rounding then moves a UV by over a texel.
            return report_faces(findings, evidence, faces,
                                make_finding("uv-precision", {grid.name, fmt::format("{:.0f}", texels)}), {},
                                visible_share);
}

/// Islands that each keep to one tile, and that would lie on other islands if the tiles were stacked.
void check_tiles(const Evidence& evidence, std::span<const Index> faces, Findings& findings) {
    constexpr float margin = 1e-3F;       // By which a UV may leave its tile.
    constexpr float same_place = 4096;    // Steps to a tile. A copy of an island has its corners at the same places.
    constexpr float least_overlap = 0.1F; // Of the texels of the further tiles.
    constexpr float least_share = 0.15F;  // Of the map's faces, by area. A few trims are often parked in other tiles.
    constexpr ivec2 grid(128);
    const Attribute<vec2>& uvs = evidence.survey.mesh.uvs;
    const auto tile_of = [&](Index face) {
        return glm::floor((uvs[3 * face] + uvs[3 * face + 1] + uvs[3 * face + 2]) / 3.0F);
    };
    if (std::ranges::all_of(faces, [&](Index face) { return tile_of(face) == tile_of(faces[0]); }))
        return;
    std::map<std::pair<float, float>, std::vector<Index>> tiles;
    for (const Index face : faces) {
        const vec2 tile = tile_of(face);
        for (const vec2 uv : on_face(uvs, face))
            if (glm::any(glm::greaterThan(glm::abs(uv - tile - 0.5F), vec2(0.5F + margin))))
                return;
        tiles[{tile.y, tile.x}].push_back(face);
    }
    const auto place_of = [&](Index corner) {
        const ivec2 at(glm::round((uvs[corner] - tile_of(face_of(corner))) * same_place));
        return at.x << 16 ^ at.y;
    };
    const std::vector<Index>& first =
        std::ranges::max_element(tiles, {}, [](const auto& tile) { return tile.second.size(); })->second;
    std::unordered_set<int> places;
    for (const Index face : first)
        places.insert({place_of(3 * face), place_of(3 * face + 1), place_of(3 * face + 2)});
    std::vector<Index> others;
    std::ranges::copy_if(faces, std::back_inserter(others), [&](Index face) {
        return tile_of(face) != tile_of(first[0]) && !places.contains(place_of(3 * face)) &&
               !places.contains(place_of(3 * face + 1));
    });
    const Grid<std::uint8_t> below = coverage_of(uvs, first, grid), above = coverage_of(uvs, others, grid);
    const float shared = std::inner_product(below.values.begin(), below.values.end(), above.values.begin(), 0.0F);
    if (shared > least_overlap * float(std::ranges::count(above.values, 1)) &&
        evidence.survey.share_of(others) > least_share * evidence.survey.share_of(faces))
        report_faces(findings, evidence, others, make_finding("udim-tiles", {several(tiles.size(), "tile")}), {},
                     visible_share);
}

} // namespace

Findings check_uvs(const Evidence& evidence) {
    const Survey& survey = evidence.survey;
    Findings findings;
    const std::vector<Index> collapsed = survey.faces_of_kind(FaceKind::collapsed_uvs);
    report_faces(findings, evidence, collapsed, make_finding("collapsed-uvs", {several(collapsed.size(), "triangle")}),
                 {}, share_with_tangents(evidence, collapsed) < visible_share ? never_seen : 0);
    const std::vector<Index> bare = survey.faces_where([&](Index face) { return !survey.mesh.uvs.has(3 * face); });
    report_faces(
        findings, evidence, bare,
        make_finding("no-uvs", {bare.size() == survey.faces.size() ? "the mesh" : several(bare.size(), "triangle")}));
    check_hard_edges(evidence, findings);
    if (bare.size() < survey.faces.size())
        check_overlap(evidence, findings);
    std::vector<std::vector<Index>> faces_of_map(evidence.maps.size());
    for (Index face = 0; face < survey.mesh.face_count() && !evidence.maps.empty(); ++face)
        if (const Index map = evidence.normal_map_of(face); map != no_index && survey.faces[face].mapped())
            faces_of_map[map].push_back(face);
    for (Index map = 0; map < count_of(faces_of_map); ++map) {
        check_precision(evidence, map, faces_of_map[map], findings);
        check_tiles(evidence, faces_of_map[map], findings);
    }
    return findings;
}

} // namespace tbn
