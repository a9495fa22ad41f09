#include "color.glsl"

in vec2 v_uv;

uniform sampler2D image;

out vec4 pixel;

void main() {
    pixel = vec4(texel_at(image, v_uv).rgb, 0.3);
#ifdef SRGB
    pixel.rgb = linear_to_srgb(pixel.rgb);
#endif
}
