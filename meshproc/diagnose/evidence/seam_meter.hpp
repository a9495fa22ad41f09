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

/// For the middle of a sentence: "MikkTSpace", "size-weighted", "the file's own". It is followed by "tangents".
inline std::string_view method_name(Preset preset) {
    switch (preset) {
    case Preset::crytek:
        return "Crytek";
    case Preset::sized:
        return "size-weighted";
    case Preset::lengyel:
        return "Lengyel";
    case Preset::file:
        return "the file's own";
    case Preset::automatic:
    case Preset::mikktspace:
        break;
    }
    return "MikkTSpace";
}

/// For the middle of a sentence: "MikkTSpace tangents".
inline std::string tangents_text(const Basis& basis) {
    return std::string(method_name(basis.preset)) + (basis.altered ? " tangents (as set now)" : " tangents");
}

inline std::string_view convention_of(Green green) {
    return green == Green::up ? "OpenGL (green up)" : "DirectX (green down)";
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
