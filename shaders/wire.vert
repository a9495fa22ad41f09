#include "lift.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;

uniform mat4 to_clip;

void main() {
#ifdef SPACE_UV
    gl_Position = to_clip * vec4(uv, 0.0, 1.0);
#else
    gl_Position = to_clip * vec4(lifted(position), 1.0);
#endif
}
