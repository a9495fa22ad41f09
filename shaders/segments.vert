// Makes each segment a quad of six vertices. Wide lines are not portable, and software GL is slow at instancing.
#include "lift.glsl"

uniform usamplerBuffer segments; // Two texels each: (from, colour) and (to, width).
uniform mat4 to_clip;

flat out vec4 v_color;
flat out vec2 v_reach; // Half the width of what lies inside the outline, and of the whole, in pixels.
noperspective out vec2 v_offset; // From the middle line, or from a dot's centre.

vec4 project(uvec3 bits) {
    vec3 place = uintBitsToFloat(bits);
#ifndef SPACE_UV
    place = lifted(place);
#endif
    return to_clip * vec4(place, 1.0);
}

void main() {
    int corner = gl_VertexID % 6;
    uvec4 first = texelFetch(segments, gl_VertexID / 6 * 2);
    uvec4 second = texelFetch(segments, gl_VertexID / 6 * 2 + 1);
    bool at_end = corner == 1 || corner == 2 || corner == 4;
    float side = corner == 2 || corner == 4 || corner == 5 ? 1.0 : -1.0;

    vec4 from = project(first.xyz);
    vec4 to = project(second.xyz);
    float from_depth = from.z + from.w; // Negative before the near plane.
    float to_depth = to.z + to.w;
    if (from_depth < 0.0 != to_depth < 0.0) {
        vec4 crossing = mix(from, to, from_depth / (from_depth - to_depth));
        if (from_depth < 0.0)
            from = crossing;
        else
            to = crossing;
    }
    bool is_dot = first.xyz == second.xyz;
    vec2 span = (to.xy / to.w - from.xy / from.w) * picture_size;
    vec2 along = dot(span, span) > 1e-8 ? normalize(span) : vec2(1.0, 0.0);

    float width = uintBitsToFloat(second.w);
    float half_width = 0.5 * width * pixel_scale;
    vec2 offset = vec2((at_end ? 1.0 : -1.0) * (is_dot ? 1.0 : 0.25), side) * (half_width + 0.5);
    gl_Position = at_end ? to : from;
    gl_Position.xy += (along * offset.x + vec2(-along.y, along.x) * offset.y) * 2.0 / picture_size * gl_Position.w;

    v_color = vec4(first.wwww >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    v_reach = vec2(width >= 3.0 ? half_width - 0.6 * pixel_scale : half_width + 2.0, half_width);
    v_offset = is_dot ? offset : vec2(0.0, offset.y);
}
