#include "meshproc/shading.hpp"

namespace tbn {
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
