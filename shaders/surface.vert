layout(location = 0) in vec3 position;
layout(location = 1) in vec4 uvs;       // The normal map's, then the colour map's.
layout(location = 2) in vec4 tangent;   // w is the sign.
layout(location = 3) in vec3 bitangent;
layout(location = 4) in vec4 normal;    // w is 1 where there are UVs.
layout(location = 5) in vec4 value;
layout(location = 6) in vec4 surface_uvs; // The roughness and metal maps', then the occlusion map's.
layout(location = 7) in vec4 glow_uvs;    // The emission map's, then the opacity map's.

uniform mat4 to_clip;

// Separate variables, not a block, so that the linker drops those that a mode does not read.
out vec3 v_position;
out vec2 v_uv;
out vec2 v_color_uv;
out vec3 v_tangent;
out float v_sign;
out vec3 v_bitangent;
out vec3 v_normal;
out float v_has_uv;
out vec4 v_value;
out vec2 v_roughness_uv;
out vec2 v_occlusion_uv;
out vec2 v_emission_uv;
out vec2 v_opacity_uv;

void main() {
    v_position = position;
    v_uv = uvs.xy;
    v_color_uv = uvs.zw;
    v_tangent = tangent.xyz;
    v_sign = tangent.w;
    v_bitangent = bitangent;
    v_normal = normal.xyz;
    v_has_uv = normal.w;
    v_value = value;
    v_roughness_uv = surface_uvs.xy;
    v_occlusion_uv = surface_uvs.zw;
    v_emission_uv = glow_uvs.xy;
    v_opacity_uv = glow_uvs.zw;
#if defined(FAULT_IGNORE_SIGN)
    v_bitangent *= tangent.w;
    v_sign = 1.0;
#elif defined(FAULT_SIGN_TWICE)
    v_tangent *= tangent.w;
    v_bitangent *= tangent.w;
#endif
#ifdef SPACE_UV
    gl_Position = to_clip * vec4(uvs.xy, 0.0, 1.0);
#else
    gl_Position = to_clip * vec4(position, 1.0);
#endif
}
