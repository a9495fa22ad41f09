#include "meshproc/diagnose/channels.hpp"

namespace tbn {
namespace {

vec3 linear_to_srgb(vec3 color) {
    return glm::mix(1.055F * glm::pow(color, vec3(1 / 2.4F)) - 0.055F, color * 12.92F,
                    glm::lessThanEqual(color, vec3(0.0031308F)));
}

} // namespace

vec3 undo_gamma(vec3 color, Gamma gamma) {
    const auto flip = [](vec3 value) { return vec3(value.x, 1 - value.y, value.z); };
    if (gamma == Gamma::encoded_then_flipped)
        return flip(undo_gamma(flip(color), Gamma::encoded));
    if (gamma == Gamma::encoded)
        return decode_texel(color, {.fault = Fault::srgb}) * 0.5F + 0.5F;
    return gamma == Gamma::decoded ? linear_to_srgb(color) : color;
}

vec3 encode_texel(vec3 texel, const Decoding& decoding, float strength) {
    texel /= vec3(decoding.fault == Fault::flip_red ? -strength : strength,
                  decoding.green == Green::down ? -strength : strength, 1);
    if (decoding.fault == Fault::swap_rg)
        std::swap(texel.x, texel.y);
    const vec3 color = unit_or_zero(texel) * 0.5F + 0.5F;
    return decoding.fault == Fault::srgb ? linear_to_srgb(color) : color;
}

bool is_two_channel(const Image& image) {
    const ivec2 step = glm::max(ivec2(image.width, image.height) / 47, 1);
    float count = 0, blue = 0, coloured = 0;
    for (int y = step.y / 2; y < image.height; y += step.y)
        for (int x = step.x / 2; x < image.width; x += step.x) {
            const vec4 color = image.texel(x, y);
            ++count;
            blue += color.z > 0.1F ? 1.0F : 0.0F; // Lossy formats leave some noise.
            coloured += color.x + color.y > 0.2F ? 1.0F : 0.0F;
        }
    return blue <= 0.01F * coloured && coloured >= 0.02F * count;
}

vec3 with_rebuilt_blue(vec3 color) {
    const vec2 tilt = vec2(color) * 2.0F - 1.0F;
    return {color.x, color.y, std::sqrt(std::max(1 - dot(tilt, tilt), 0.0F)) * 0.5F + 0.5F};
}

} // namespace tbn
