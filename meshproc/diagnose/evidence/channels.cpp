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

} // namespace tbn
