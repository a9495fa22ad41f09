vec3 srgb_to_linear(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 linear_to_srgb(vec3 c) {
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

// Textures are stored top row first.
vec4 texel_at(sampler2D image, vec2 uv) {
    return texture(image, vec2(uv.x, 1.0 - uv.y));
}
