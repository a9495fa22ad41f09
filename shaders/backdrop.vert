uniform mat4 to_clip;

out vec2 v_uv;

void main() {
    v_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = to_clip * vec4(v_uv, 0.0, 1.0);
}
