// One MODE_ is defined. renderer/surface_values.hpp says what v_value holds in each.
#include "color.glsl"
#include "rules.glsl"
#if defined(MODE_STUDIO) || defined(MODE_CHROME)
#include "studio.glsl"
#endif

in vec3 v_position;
in vec2 v_uv;
in vec2 v_color_uv;
in vec3 v_tangent;
in float v_sign;
in vec3 v_bitangent;
in vec3 v_normal;
in float v_has_uv;
in vec4 v_value;
in vec2 v_roughness_uv;
in vec2 v_occlusion_uv;
in vec2 v_emission_uv;
in vec2 v_opacity_uv;

uniform vec3 eye;
uniform vec3 to_light;
uniform vec3 camera_up;
uniform vec3 sss_color;
uniform vec2 texel_scale;
uniform float difference_scale;
uniform float pixel_scale;
uniform int first_face;
uniform vec3 ramp_stops[5];
uniform vec3 miss_color;
uniform vec3 hand_colors[2];
uniform sampler2D color_map;
uniform sampler2D normal_map;
uniform sampler2D roughness_map, metal_map, occlusion_map, emission_map, opacity_map;
uniform vec4 roughness_channel, metal_channel, occlusion_channel, opacity_channel; // Each channel's weight.
uniform float roughness_factor, metal_factor, opacity_factor, transmission;
uniform vec3 emission, sheen;
uniform vec2 drawn_opacities; // Fragments outside this range are left to another pass, or are holes.
uniform float tints_glow;
uniform sampler2D other_normals;
uniform samplerBuffer face_colors;
uniform samplerBuffer chart_colors;

out vec4 pixel;

vec3 ramp(float fraction) {
    vec3 color = ramp_stops[0];
    for (int i = 1; i < 5; ++i)
        color = mix(color, ramp_stops[i], clamp(fraction * 4.0 - float(i - 1), 0.0, 1.0));
    return color;
}

vec3 hatched(vec4 color) {
    float band = step(0.62, fract((gl_FragCoord.x + gl_FragCoord.y) / (9.0 * pixel_scale)));
    return color.rgb * (1.0 - 0.55 * band * (1.0 - color.a));
}

vec3 light(vec3 albedo, vec3 normal, vec3 to_eye) {
    float facing = dot(normal, to_light);
    float shine = pow(max(dot(normal, unit_or_zero(to_light + to_eye)), 0.0), 48.0) * clamp(facing * 4.0, 0.0, 1.0);
    // The fill depends on the normal too, so that relief can be read on the dark side.
    float fill = 0.085 + 0.05 * dot(normal, camera_up) + 0.05 * max(dot(normal, to_eye), 0.0);
    return albedo * (0.88 * max(facing, 0.0) + fill) + 0.16 * shine;
}

#ifdef MODE_STUDIO
// Its alpha is the share of what lies behind that is stopped. Glass stops little, and still reflects.
vec4 studio(vec3 albedo, vec3 normal, vec3 to_eye) {
    float roughness = roughness_factor, metal = metal_factor, open = 1.0;
    vec3 glow = emission;
#ifdef ROUGHNESS_MAP
    vec4 surface = texel_at(roughness_map, v_roughness_uv);
    roughness *= dot(surface, roughness_channel);
#endif
#if defined(METAL_WITH_ROUGHNESS)
    metal *= dot(surface, metal_channel);
#elif defined(METAL_MAP)
    metal *= dot(texel_at(metal_map, v_roughness_uv), metal_channel);
#endif
#if defined(OCCLUSION_WITH_ROUGHNESS)
    open = dot(surface, occlusion_channel);
#elif defined(OCCLUSION_MAP)
    open = dot(texel_at(occlusion_map, v_occlusion_uv), occlusion_channel);
#endif
#ifdef EMISSION_MAP
    glow *= texel_at(emission_map, v_emission_uv).rgb;
#endif
    float facing = min(abs(dot(normal, to_eye)), 1.0);
    vec3 share = reflectance(mix(vec3(0.04), albedo, metal), roughness, facing);
    // A rough surface reflects mostly from around its normal.
    vec3 direction = normalize(mix(reflect(-to_eye, normal), normal, 0.7 * roughness * roughness) + 1e-6);
    float clear = transmission * (1.0 - metal);
    vec3 color = share * reflected_light(direction, roughness) +
                 (albedo * (1.0 - metal - clear) * (1.0 - share) + sheen * (0.6 - 0.45 * facing)) * diffuse_light(normal);
    return vec4(tone_mapped(color * open + glow), 1.0 - clear * (1.0 - share.g) * dot(albedo, vec3(0.3)));
}
#endif

void main() {
    float opacity = opacity_factor, cover = 1.0;
#ifdef COLOR_MAP
    vec4 paint = texel_at(color_map, v_color_uv);
#else
    vec4 paint = vec4(1.0);
#endif
#ifdef OPACITY_MAP
    opacity *= dot(texel_at(opacity_map, v_opacity_uv), opacity_channel);
#endif
    mat3 basis = shading_basis(v_tangent, v_bitangent, v_normal, v_sign, v_position, v_uv);
#ifdef NORMAL_MAP
    vec3 texel = mix(vec3(0.0, 0.0, 1.0), decode_texel(texel_at(normal_map, v_uv).rgb, texel_scale),
                     step(0.5, v_has_uv));
    vec3 shaded = unit_or_zero(basis * texel);
#else
    vec3 texel = vec3(0.0, 0.0, 1.0);
    vec3 shaded = unit_or_zero(v_normal);
#endif

#ifdef SPACE_UV
    // Lit as the model is, half of the charts would be black: light the map's own relief instead.
    vec3 to_eye = vec3(0.0, 0.0, 1.0);
    vec3 seen_normal = unit_or_zero(texel);
    float form = 1.0;
#else
    vec3 to_eye = normalize(eye - v_position);
    vec3 seen_normal = gl_FrontFacing ? shaded : -shaded;
    // Flat colours get a little shading, or the shape would be lost.
    float form = 0.66 + 0.34 * abs(dot(unit_or_zero(v_normal), to_eye));
#endif

#if defined(MODE_LIT) || defined(MODE_SSS)
    vec3 color = light(v_value.rgb * paint.rgb, seen_normal, to_eye);
#ifdef MODE_SSS
    float behind = max(dot(-to_eye, to_light), 0.0);
    color += sss_color * behind * behind * v_value.a * mix(vec3(1.0), sqrt(paint.rgb), tints_glow);
#endif
    color = linear_to_srgb(color);
#elif defined(MODE_STUDIO)
    vec4 lit = studio(v_value.rgb * paint.rgb, seen_normal, to_eye);
    vec3 color = linear_to_srgb(lit.rgb);
    cover = lit.a;
#elif defined(MODE_CHROME)
    vec3 color = linear_to_srgb(tone_mapped(0.8 * reflected_light(reflect(-to_eye, seen_normal) + 1e-6, 0.0)));
#elif defined(MODE_STRIPES)
    float wave = sin(14.0 * asin(clamp(dot(reflect(-to_eye, seen_normal), camera_up), -1.0, 1.0)));
    vec3 color = vec3(mix(0.2, 0.92, smoothstep(-1.0, 1.0, wave / max(fwidth(wave), 0.02))));
#elif defined(MODE_NORMAL)
    vec3 color = unit_or_zero(v_normal) * 0.5 + 0.5;
#elif defined(MODE_TANGENT)
    vec3 color = unit_or_zero(basis[0]) * 0.5 + 0.5;
#elif defined(MODE_BITANGENT)
    vec3 color = unit_or_zero(basis[1]) * 0.5 + 0.5;
#elif defined(MODE_SHADING_NORMAL)
    vec3 color = shaded * 0.5 + 0.5;
#elif defined(MODE_HANDEDNESS)
    vec3 color = (v_sign < 0.0 ? hand_colors[0] : hand_colors[1]) * form;
#elif defined(FACE_COLORS)
    vec3 color = hatched(texelFetch(face_colors, first_face + gl_PrimitiveID)) * form;
#elif defined(MODE_THICKNESS)
    vec3 color = (v_value.y > 0.5 ? miss_color : ramp(v_value.x)) * form;
#elif defined(ONE_BONE)
    vec3 color = ramp(v_value.x) * form;
#elif defined(MODE_WEIGHTS)
    vec3 color = v_value.rgb * form;
#elif defined(MODE_COLORS)
    vec3 color = v_value.rgb;
#elif defined(MODE_RAW)
    vec3 color = shaded;
#elif defined(MODE_DIFFERENCE)
    vec4 other = texelFetch(other_normals, ivec2(gl_FragCoord.xy), 0);
    float angle = degrees(2.0 * asin(min(distance(shaded, other.xyz) / 2.0, 1.0))) * other.a;
    vec3 color = ramp(angle / difference_scale) * form;
#endif

#ifdef CHART_TINT
    vec4 tint = texelFetch(chart_colors, first_face + gl_PrimitiveID);
    color = hatched(vec4(mix(color, tint.rgb * form, 0.45), tint.a));
#endif
    pixel = vec4(color, 1.0);
#ifdef BLENDED
    pixel = vec4(color, max(cover, max(color.r, max(color.g, color.b)))) * opacity;
#endif
#ifdef CUT
    if (opacity < drawn_opacities.x || opacity >= drawn_opacities.y)
        discard;
#endif
}
