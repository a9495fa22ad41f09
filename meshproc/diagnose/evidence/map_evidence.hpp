#pragma once
// All that is measured of one normal map file. It holds no texels, so that a model may have any number of maps.

#include "meshproc/diagnose/evidence/seam_verdict.hpp"

namespace tbn {

struct MapEvidence {
    bool is_normal_map = false;   ///< It decoded, and is no height map. Otherwise only `loading` is filled in.
    std::vector<Finding> loading; ///< What decoding it found.
    std::string file;
    std::vector<Index> faces; ///< A few that use it.
    bool has_no_blue = false;
    MapContent content;
    std::vector<SeamError> seams;

    // These are measured only for a tangent-space map.
    std::vector<Index> unpadded;
    SeamTable table;
    std::optional<SeamVerdict> verdict; ///< Empty with no seams to measure.

    bool rules_out_basis_in_force() const { return verdict && verdict->basis_ruled_out[table.in_force]; }
};

/// One for each of `Survey::baked_maps`.
std::vector<MapEvidence> examine_maps(const Survey& survey);

} // namespace tbn
