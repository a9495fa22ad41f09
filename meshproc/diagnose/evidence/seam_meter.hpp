#pragma once
// A baked map encodes one continuous surface, so the right pipeline decodes the same normal on both sides of a smooth
// UV seam. This measures by how much each pipeline misses that; seam_verdict.hpp decides what follows.

#include "meshproc/diagnose/evidence/map_use.hpp"
#include "meshproc/diagnose/map_verdict.hpp"

namespace tbn {

/// Tangents and a shader rule that a map may have been baked for.
struct Basis {
    Preset preset;
    ShaderRule rule;
    bool altered = false; ///< The one in force, which differs from its preset.
};

inline std::string label_of(const Basis& basis) {
    return std::string(name_of(basis.preset)) + (basis.altered ? " as set" : "");
}

/// An angle in degrees for each measured edge.
using EdgeErrors = std::vector<float>;

struct SeamTable {
    std::vector<Index> edges; ///< A sample of the map's smooth seams.
    std::vector<Basis> bases; ///< The computing presets first.
    std::size_t in_force = 0; ///< Into `bases`.
    /// For each basis and each of `readings`.
    std::vector<std::array<EdgeErrors, readings.size()>> errors;

    float variety = 0; ///< The mean angle, in degrees, between the texels on these seams and their average.
};

/// `inset` is how many texels inside the charts to read, for a map without padding.
SeamTable measure_candidates(const Survey& survey, const MapUse& use, float inset);

/// Every smooth seam of the map as the recipe shades it.
std::vector<SeamError> measure_seams(const Survey& survey, const MapUse& use);

} // namespace tbn
