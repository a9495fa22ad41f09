#pragma once
// Where a mesh uses a normal map, and what the map holds there.

#include "meshproc/diagnose/evidence/map_content.hpp"
#include "meshproc/diagnose/evidence/reading.hpp"
#include "meshproc/diagnose/evidence/survey.hpp"

namespace tbn {

/// One normal map file, and where the mesh uses it.
struct MapUse {
    Texture texture;                             ///< In full only while the map is examined.
    std::vector<Index> faces;                    ///< The mapped ones.
    std::vector<Index> smooth_seams, hard_seams; ///< With the map on both sides.
    std::vector<Index> hard_in_chart;            ///< Likewise.
    std::vector<Index> chart_edges;              ///< Corners whose edge ends a chart.
};

/// One for each of `Survey::baked_maps`.
std::vector<MapUse> list_map_uses(const Survey& survey);

/// For each of `readings`, how far the slopes are from being those of any surface. Only ratios mean something.
using Curl = std::array<float, readings.size()>;

MapContent examine_content(const Survey& survey, const MapUse& use);
Curl measure_curl(const Survey& survey, const MapUse& use);

/// The map's colour at a UV of a face, as that face's material wraps it.
vec3 color_at(const Survey& survey, const MapUse& use, Index face, vec2 uv);

/// The step in UV space that goes one texel from a corner's edge into its face.
vec2 texel_inward(const Survey& survey, const MapUse& use, Index corner);

/// Texels from a chart's edge, past what filtering blends at full size.
inline constexpr float filter_reach = 1.5F;

/// Those of `hard_in_chart` at which the map changes sharply. There, filtering blends two sides that should differ.
std::vector<Index> jumps_at_hard_edges(const Survey& survey, const MapUse& use);

/// Chart edges just beyond which the map jumps to something else. Empty unless that is common.
std::vector<Index> unpadded_edges(const Survey& survey, const MapUse& use);

} // namespace tbn
