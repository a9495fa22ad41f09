#include "meshproc/diagnose/evidence/channels.hpp"

#include <glm/gtc/color_space.hpp>

namespace tbn {

vec3 undo_gamma(vec3 color, Gamma gamma) {
    const auto flip = [](vec3 value) { return vec3(value.x, 1 - value.y, value.z); };
    if (gamma == Gamma::encoded_then_flipped)
        return flip(undo_gamma(flip(color), Gamma::encoded));
    if (gamma == Gamma::encoded)
        return decode_texel(color, {.fault = Fault::srgb}) * 0.5F + 0.5F;
    return gamma == Gamma::decoded ? glm::convertLinearToSRGB(color) : color;
}

vec3 encode_texel(vec3 texel, const Decoding& decoding, float strength) {
    texel /=
        vec3(flips_red(decoding.fault) ? -strength : strength, decoding.green == Green::down ? -strength : strength, 1);
    if (swaps_channels(decoding.fault))
        std::swap(texel.x, texel.y);
    const vec3 color = unit_or_zero(texel) * 0.5F + 0.5F;
    return decoding.fault == Fault::srgb ? glm::convertLinearToSRGB(color) : color;
}

} // namespace tbn
