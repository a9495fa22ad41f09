flat in vec4 v_color;
flat in float v_core;
noperspective in vec2 v_offset;

uniform float opacity;

out vec4 pixel;

void main() {
    float outline = clamp(max(abs(v_offset.x), abs(v_offset.y)) - v_core + 0.3, 0.0, 1.0);
    pixel = vec4(v_color.rgb * (1.0 - 0.85 * outline), v_color.a * opacity);
}
