#include "meshproc/shading.hpp"

#include <glm/gtc/color_space.hpp>

namespace tbn {
namespace {

/// Screen-space derivatives are some mix of a triangle's two edges, and the result does not depend on which.
mat3 derivative_basis(const ShadedFace& face, vec3 normal) {
    const vec3 edge1 = face.positions[1] - face.positions[0];
    const vec3 edge2 = face.positions[2] - face.positions[0];
    const dvec2 step1 = face.uvs[1] - face.uvs[0];
    const dvec2 step2 = face.uvs[2] - face.uvs[0];
    const dvec3 across2 = cross(edge2, normal);
    const dvec3 across1 = cross(normal, edge1);
    const dvec3 tangent = across2 * step1.x + across1 * step2.x;
    const dvec3 bitangent = across2 * step1.y + across1 * step2.y;
    const double longest = std::max(glm::length(tangent), glm::length(bitangent));
    const double scale = longest > 0 ? (face.mirrored_placement ? -1 : 1) / longest : 0;
    return {vec3(tangent * scale), vec3(bitangent * scale), normal};
}

} // namespace

ShadedFace shaded_face(const Mesh& mesh, const Frames& frames, Index face, const Placement& placement) {
    ShadedFace shaded{};
    shaded.mirrored_placement = placement.mirrors;
    shaded.has_uvs = mesh.uvs.has(3 * face);
    for (Index k = 0; k < 3; ++k) {
        shaded.positions[k] = place(placement, mesh.positions[3 * face + k]);
        shaded.uvs[k] = mesh.uvs.value_or(3 * face + k, vec2(0));
        shaded.frames[k] = place(placement, frames[3 * face + k]);
    }
    return shaded;
}

mat3 shading_basis(const ShadedFace& face, vec3 weights, const Decoding& decoding) {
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

vec3 decode_texel(vec3 color, const Decoding& decoding, float strength) {
    if (decoding.fault == Fault::srgb)
        color = glm::convertSRGBToLinear(color);
    vec3 texel = (decoding.blue == Blue::rebuild ? with_unit_blue(color) : color) * 2.0F - 1.0F;
    if (swaps_channels(decoding.fault))
        std::swap(texel.x, texel.y);
    return texel * vec3(flips_red(decoding.fault) ? -strength : strength,
                        decoding.green == Green::down ? -strength : strength, 1);
}

vec3 shaded_normal(const ShadedFace& face, vec3 weights, const Texture& map, const Decoding& decoding) {
    vec3 texel(0, 0, 1);
    if (map.image && face.has_uvs) {
        const vec4 color = sample(*map.image, interpolate(face.uvs, weights), map.binding.wrap_u, map.binding.wrap_v);
        texel = decode_texel(vec3(color), decoding_of(map, decoding), map.binding.strength);
    }
    const vec3 normal = unit_or_zero(shading_basis(face, weights, decoding) * texel);
    return normal != vec3(0) ? normal : face.frames[0].normal;
}

} // namespace tbn
