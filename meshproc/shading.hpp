#pragma once
// The shader rules on the CPU. shaders/rules.glsl is their twin, and a test holds the two together.

#include "meshproc/pipeline.hpp"
#include "meshproc/placement.hpp"
#include <glm/gtc/color_space.hpp>

namespace tbn {

/// What a shader knows of one triangle.
struct ShadedFace {
    std::array<vec3, 3> positions;
    std::array<vec2, 3> uvs;
    std::array<Frame, 3> frames;
    bool mirrored_placement = false;
    bool has_uvs = true; ///< Without them no map applies.
};

ShadedFace shaded_face(const Mesh& mesh, const Frames& frames, Index face, const Placement& placement = {});

/// The columns T, B and N under `ShaderRule::derivative`.
mat3 derivative_basis(const ShadedFace& face, vec3 normal);

/// The columns T, B and N that a shader uses at these barycentric weights. They need not be unit or perpendicular.
inline mat3 shading_basis(const ShadedFace& face, vec3 weights, const Decoding& decoding) {
    vec3 tangent(0), bitangent(0), normal(0);
    float sign = 0;
    for (int k = 0; k < 3; ++k) {
        const Frame& frame = face.frames[static_cast<std::size_t>(k)];
        const float w = frame.sign;
        const bool loses_sign = decoding.fault == Fault::ignore_sign;
        // Applied twice, the sign turns the tangent as well, and so drops out of the bitangent.
        const bool twice = decoding.fault == Fault::sign_twice;
        tangent += frame.tangent * (twice ? w : 1) * weights[k];
        bitangent += frame.bitangent * (loses_sign || twice ? w : 1) * weights[k];
        normal += frame.normal * weights[k];
        sign += (loses_sign ? 1 : w) * weights[k];
    }
    sign = sign < 0 ? -1 : 1;
    switch (decoding.rule) {
    case ShaderRule::vertex:
        return {tangent, bitangent, normal};
    case ShaderRule::normalized:
        return {unit_or_zero(tangent), unit_or_zero(bitangent), unit_or_zero(normal)};
    case ShaderRule::orthonormal:
        normal = unit_or_zero(normal);
        tangent = unit_or_zero(project_to_plane(tangent, normal));
        break;
    case ShaderRule::derivative:
        return derivative_basis(face, unit_or_zero(normal));
    case ShaderRule::automatic:
    case ShaderRule::pixel:
        break;
    }
    return {tangent, sign * cross(normal, tangent), normal};
}

/// A height map has no green direction that could be wrong.
inline Decoding decoding_of(const Texture& map, Decoding decoding) {
    if (map.origin == Texture::Origin::height_file)
        decoding.green = Green::up;
    return decoding;
}

inline bool swaps_channels(Fault fault) {
    return fault == Fault::swap_rg || fault == Fault::turn;
}
/// After any swap.
inline bool flips_red(Fault fault) {
    return fault == Fault::flip_red || fault == Fault::turn;
}

/// The (x, y, z) that a shader reads from a texel whose channels run from 0 to 1.
inline vec3 decode_texel(vec3 color, const Decoding& decoding, float strength = 1) {
    if (decoding.fault == Fault::srgb)
        color = glm::convertSRGBToLinear(color);
    vec3 texel = (decoding.blue == Blue::rebuild ? with_unit_blue(color) : color) * 2.0F - 1.0F;
    if (swaps_channels(decoding.fault))
        std::swap(texel.x, texel.y);
    return texel * vec3(flips_red(decoding.fault) ? -strength : strength,
                        decoding.green == Green::down ? -strength : strength, 1);
}

/// Unit. With no image in `map`, it is the interpolated normal.
vec3 shaded_normal(const ShadedFace& face, vec3 weights, const Texture& map, const Decoding& decoding);

template <class T>
T interpolate(const std::array<T, 3>& values, vec3 weights) {
    return values[0] * weights.x + values[1] * weights.y + values[2] * weights.z;
}

} // namespace tbn
