// The shader rules and faults. meshproc/surface/shading.cpp is their twin, and a test holds the two together.

vec3 unit_or_zero(vec3 v) {
    float squared = dot(v, v);
    return squared > 0.0 ? v * inversesqrt(squared) : vec3(0.0);
}

mat3 shading_basis(vec3 tangent, vec3 bitangent, vec3 normal, float w, vec3 position, vec2 uv) {
    w = w < 0.0 ? -1.0 : 1.0;
#if defined(RULE_VERTEX)
    return mat3(tangent, bitangent, normal);
#elif defined(RULE_NORMALIZED)
    return mat3(unit_or_zero(tangent), unit_or_zero(bitangent), unit_or_zero(normal));
#elif defined(RULE_ORTHONORMAL)
    normal = unit_or_zero(normal);
    tangent = unit_or_zero(tangent - normal * dot(tangent, normal));
    return mat3(tangent, w * cross(normal, tangent), normal);
#elif defined(RULE_DERIVATIVE)
    normal = unit_or_zero(normal);
    vec3 across_y = cross(dFdy(position), normal);
    vec3 across_x = cross(normal, dFdx(position));
    tangent = across_y * dFdx(uv).x + across_x * dFdy(uv).x;
    bitangent = across_y * dFdx(uv).y + across_x * dFdy(uv).y;
    float longest = max(dot(tangent, tangent), dot(bitangent, bitangent));
    float scale = longest > 0.0 ? (gl_FrontFacing ? 1.0 : -1.0) * inversesqrt(longest) : 0.0;
    return mat3(tangent * scale, bitangent * scale, normal);
#else
    return mat3(tangent, w * cross(normal, tangent), normal);
#endif
}

// `scale` holds the map's strength and the direction of green.
vec3 decode_texel(vec3 color, vec2 scale) {
#ifdef FAULT_SRGB
    color = srgb_to_linear(color);
#endif
    vec3 texel = color * 2.0 - 1.0;
#ifdef BLUE_REBUILD
    texel.z = sqrt(max(1.0 - dot(texel.xy, texel.xy), 0.0));
#endif
#if defined(FAULT_SWAP_RG)
    texel = texel.yxz;
#elif defined(FAULT_FLIP_RED)
    texel.x = -texel.x;
#elif defined(FAULT_TURN)
    texel.xy = vec2(-texel.y, texel.x);
#endif
    return texel * vec3(scale, 1.0);
}
