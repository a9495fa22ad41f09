flat in vec4 v_color;
flat in vec2 v_reach;
noperspective in vec2 v_offset;

uniform float opacity;

out vec4 pixel;

void main() {
    vec2 inside = clamp(v_reach + 0.5 - length(v_offset), 0.0, 1.0);
    float core = inside.y > 0.0 ? min(inside.x / inside.y, 1.0) : 0.0;
    pixel = vec4(v_color.rgb * (0.15 + 0.85 * core), v_color.a * opacity * inside.y);
}
