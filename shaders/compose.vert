// One rectangle of a picture, whose first row is its top.
uniform vec4 rectangle; // Two opposite corners, in clip space.

out vec2 v_place;

void main() {
    v_place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(rectangle.xy, rectangle.zw, v_place), 0.0, 1.0);
}
