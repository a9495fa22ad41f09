uniform vec3 color;
uniform float opacity;

out vec4 pixel;

void main() {
    pixel = vec4(color, opacity);
}
