#pragma once
// From a normal map's colours to vectors and back.

#include "meshproc/shading.hpp"

namespace tbn {

/// What was done to a map's values, which should have been stored as they were baked.
enum class Gamma : std::uint8_t {
    none,
    encoded,              ///< Given the sRGB curve.
    decoded,              ///< Taken for sRGB and made linear.
    encoded_then_flipped, ///< Its green was inverted after it got the curve.
};

/// The colour as it was before that.
vec3 undo_gamma(vec3 color, Gamma gamma);

/// The inverse of `decode_texel`.
inline vec3 encode_texel(vec3 texel, const Decoding& decoding, float strength = 1) {
    texel /=
        vec3(flips_red(decoding.fault) ? -strength : strength, decoding.green == Green::down ? -strength : strength, 1);
    if (swaps_channels(decoding.fault))
        std::swap(texel.x, texel.y);
    const vec3 color = unit_or_zero(texel) * 0.5F + 0.5F;
    return decoding.fault == Fault::srgb ? glm::convertLinearToSRGB(color) : color;
}

} // namespace tbn
