#pragma once
// Where a mesh uses a normal map, and what the map holds there.

#include "meshproc/diagnose/evidence/map_content.hpp"
#include "meshproc/diagnose/evidence/survey.hpp"

namespace tbn {

/// One normal map file, and where the mesh uses it.
struct MapUse {
    Texture texture;                 ///< In full only while the map is examined.
    std::vector<Index> faces;        ///< The mapped ones.
    std::vector<Index> smooth_seams; ///< With the map on both sides.
    std::vector<Index> chart_edges;  ///< Corners whose edge ends a chart.
};

/// One for each of `Survey::baked_maps`.
std::vector<MapUse> list_map_uses(const Survey& survey);

/// An order and direction of red and green.
struct Reading {
    bool swapped = false;
    Green green = Green::up;

    std::size_t number() const { return (swapped ? 2U : 0U) + (green == Green::down ? 1U : 0U); }
    Decoding decoding() const { return {.green = green, .fault = swapped ? Fault::swap_rg : Fault::none}; }
    bool operator==(const Reading&) const = default;
};
inline constexpr std::array<Reading, 4> readings{
    {{false, Green::up}, {false, Green::down}, {true, Green::up}, {true, Green::down}}};

/// For each of `readings`, how far the slopes are from being those of any surface. Only ratios mean something.
using Curl = std::array<float, readings.size()>;

MapContent examine_content(const Survey& survey, const MapUse& use);
Curl measure_curl(const Survey& survey, const MapUse& use, Gamma gamma);

/// The map's colour at a UV of a face, as that face's material wraps it.
vec3 color_at(const Survey& survey, const MapUse& use, Index face, vec2 uv);

/// The step in UV space that goes one texel from a corner's edge into its face.
vec2 texel_inward(const Survey& survey, const MapUse& use, Index corner);

/// Texels from a chart's edge, past what filtering blends at full size.
inline constexpr float filter_reach = 1.5F;

/// Chart edges just beyond which the map jumps to something else. Empty unless that is common.
std::vector<Index> unpadded_edges(const Survey& survey, const MapUse& use);

} // namespace tbn
