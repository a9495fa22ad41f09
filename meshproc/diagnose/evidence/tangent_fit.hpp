#pragma once
// Fits a sample of the stored tangents to the presets, as they are and with their axes turned.

#include "meshproc/diagnose/evidence/survey.hpp"

namespace tbn {

/// The computing presets, the likeliest first: it wins a tie.
inline constexpr std::array likely_presets{Preset::mikktspace, Preset::sized, Preset::lengyel, Preset::crytek};
static_assert(likely_presets.size() == computed_presets.size());

/// A unit tangent lies along the normal if their dot product is above this: within 5 degrees.
inline constexpr float along_normal_cosine = 0.996F;

struct TangentSample {
    Index corner;
    Index object;
    vec3 stored; ///< Unit.
    bool negative;
    std::array<Frame, likely_presets.size()> computed;
};

/// Corners of mapped faces whose stored tangent has a direction, in order of corner.
std::vector<TangentSample> sample_tangents(const Survey& survey);

struct PresetFit {
    Preset preset = Preset::mikktspace;
    float residual = 0;    ///< The mean angle between the tangents, in degrees.
    float close_share = 0; ///< Of the corners, those within rounding.
    float sign_share = 0;  ///< Those whose signs agree.

    // Generators differ on slivers and folded faces, so a match cannot ask for every corner.
    static constexpr float least_close_share = 0.9F, least_sign_share = 0.98F;
    static constexpr float furthest_from_u = 30; ///< Degrees. Different generators stay within 10 of each other.

    bool same_directions() const { return close_share >= least_close_share; }
    bool matches() const { return same_directions() && sign_share >= least_sign_share; }
    bool follows_uvs() const { return residual < furthest_from_u; }
};

/// The preset nearest to the stored tangents once `correction` has turned them. There must be samples.
PresetFit closest_preset(std::span<const TangentSample> samples, const mat3& correction = mat3(1));

/// One change of axes that puts the stored tangents right.
struct WrongAxes {
    std::string change; ///< In words: "a mirror along Z".
    PresetFit before;
    PresetFit after;
    std::vector<Index> worst_corners;
    std::vector<Index> objects;
};

/// For the whole model, or else for those objects that have one of their own.
std::optional<WrongAxes> find_wrong_axes(std::span<const TangentSample> samples);

} // namespace tbn
