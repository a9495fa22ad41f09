// glTF's metal and roughness, lit by an environment that renderer/environment.cpp has blurred.
uniform sampler2D environment;
uniform mat4 to_environment;
uniform vec3 irradiance[9];

const float pi = 3.14159265;

vec3 reflected_light(vec3 direction, float roughness) {
    vec3 d = mat3(to_environment) * direction;
    vec2 place = vec2(atan(d.x, d.z) / (2.0 * pi) + 0.5, acos(clamp(d.y, -1.0, 1.0)) / pi);
    // Where the direction changes quickly from pixel to pixel, a sharp level would sparkle.
    float spread = max(roughness * roughness / 0.01, length(fwidth(d)) * 80.0);
    return textureLod(environment, place, log2(max(spread, 1.0))).rgb;
}

vec3 diffuse_light(vec3 normal) {
    vec3 n = mat3(to_environment) * normal;
    return max(irradiance[0] + irradiance[1] * n.x + irradiance[2] * n.y + irradiance[3] * n.z +
                   irradiance[4] * n.x * n.y + irradiance[5] * n.y * n.z + irradiance[6] * n.z * n.x +
                   irradiance[7] * (n.x * n.x - n.y * n.y) + irradiance[8] * (3.0 * n.z * n.z - 1.0),
               0.0);
}

// The share of the environment that a surface reflects. A rough one gains less toward its silhouette.
vec3 reflectance(vec3 head_on, float roughness, float facing) {
    return head_on + (max(vec3(1.0 - roughness), head_on) - head_on) * pow(1.0 - facing, 5.0);
}

// Leaves dark and middle colours alone. Brighter ones approach white, and keep their hue on the way.
vec3 tone_mapped(vec3 color) {
    const float knee = 0.6;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float mapped = knee + (1.0 - knee) * (peak - knee) / (peak - knee + 1.0 - knee);
    return mix(vec3(mapped), color * mapped / peak, 1.0 / (1.0 + 0.12 * (peak - mapped)));
}
