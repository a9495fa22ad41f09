#pragma once
// All that is measured of one normal map file. It holds no texels, so that a model may have any number of maps.

#include "meshproc/diagnose/evidence/reading_verdict.hpp"
#include "meshproc/diagnose/evidence/seam_verdict.hpp"
#include "meshproc/diagnose/evidence/surface_fit.hpp"

namespace tbn {

/// Where a map lies on the UVs.
struct LayoutVerdict {
    float match = 0;       ///< Of its outlines with the layout in use, as `outline_match` gives it.
    float other_match = 0; ///< With the layout below.
    bool is_upside_down = false;
    std::optional<int> uv_set; ///< Another set that it fits.
    bool is_confirmed = false; ///< It clearly fits the layout in use.
};

struct MapEvidence {
    bool is_normal_map = false;   ///< It decoded, and is no height map. Otherwise only `loading` is filled in.
    std::vector<Finding> loading; ///< What decoding it found.
    std::string file;
    std::vector<Index> faces; ///< A few that use it.
    float share = 0;          ///< Of the surface.
    ivec2 size{0};
    float strength = 1; ///< Of the material that departs most from 1.
    bool has_no_blue = false;
    bool x_in_alpha = false;
    MapContent content;
    std::vector<SeamError> seams;

    // The rest is measured only for a tangent-space map, with the faults of `content` undone and the right way up.
    Blockiness blocks;
    LayoutVerdict layout;
    ReadingVerdict reading;
    bool cancels_gradients = false; ///< It was baked against this mesh's vertex normals.
    SurfaceVerdict surface;
    std::vector<Index> unpadded;
    std::vector<Index> jumps; ///< Hard edges inside a chart at which the map changes sharply.
    SeamTable table;
    std::optional<BasisVerdict> bases; ///< Empty with no seams to measure.
    bool has_open_seams = false;

    bool is_misplaced() const { return layout.is_upside_down || layout.uv_set; }
    bool rules_out_basis_in_force() const { return bases && bases->ruled_out[table.in_force]; }
};

/// One for each of `Survey::baked_maps`.
std::vector<MapEvidence> examine_maps(const Survey& survey);

/// Only what the texels of the first map say.
MapContent examine_first_content(const Survey& survey);

} // namespace tbn
