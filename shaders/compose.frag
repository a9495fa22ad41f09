// Copies a pane or a label into the picture. With SMOOTH it antialiases on the way, after Alexander Reshetov's paper
// "Morphological Antialiasing" (2009).
in vec2 v_place;

uniform sampler2D image;
uniform vec2 image_size;

out vec4 pixel;

vec4 at(ivec2 texel) {
    return texelFetch(image, clamp(texel, ivec2(0), ivec2(image_size) - 1), 0);
}

float contrast(vec4 a, vec4 b) {
    vec4 gap = abs(a - b);
    return max(max(gap.r, gap.g), max(gap.b, gap.a));
}

void main() {
    ivec2 here = ivec2(v_place * image_size);
    pixel = at(here);
#ifdef SMOOTH
    const float sharp = 0.11;
    const int longest_run = 16;
    vec4 left = at(here - ivec2(1, 0)), right = at(here + ivec2(1, 0));
    vec4 below = at(here - ivec2(0, 1)), above = at(here + ivec2(0, 1));
    vec4 gaps = vec4(contrast(pixel, below), contrast(pixel, above), contrast(pixel, left), contrast(pixel, right));
    bool is_level = max(gaps.x, gaps.y) >= max(gaps.z, gaps.w) - 0.004;
    // The pixel at a stair's corner has an edge on two sides. Its run is the one that goes on.
    float sideways = contrast(at(here + ivec2(gaps.z > gaps.w ? 1 : -1, gaps.x > gaps.y ? -1 : 1)), pixel);
    is_level = min(max(gaps.x, gaps.y), max(gaps.z, gaps.w)) > sharp ? sideways > sharp : is_level;
    vec2 pair = is_level ? gaps.xy : gaps.zw;
    ivec2 along = is_level ? ivec2(1, 0) : ivec2(0, 1);
    ivec2 across = along.yx * (pair.x > pair.y ? -1 : 1);
    vec4 other = is_level ? (pair.x > pair.y ? below : above) : (pair.x > pair.y ? left : right);

    // Follow the edge one way and then the other. A run ends in a step, toward this side or toward the other.
    vec2 reach = vec2(0.0), steps_in = vec2(0.0);
    int way = max(pair.x, pair.y) > sharp ? 0 : 2;
    for (int i = 1; way < 2;) {
        ivec2 there = here + along * (way == 0 ? -i : i);
        vec4 own = at(there), beside = at(there + across);
        bool has_other = contrast(own, other) < contrast(own, pixel);
        bool ends = has_other || contrast(beside, pixel) < contrast(beside, other) || i == longest_run;
        vec2 which = vec2(way == 0, way == 1);
        reach += which;
        steps_in += which * float(has_other);
        way += int(ends);
        i = ends ? 1 : i + 1;
    }
    // The true edge passes through the middle of the run and of the nearer step.
    float run = max(reach.x + reach.y - 1.0, 1.0);
    float share = (reach.x < reach.y ? steps_in.x : steps_in.y) * (0.5 - (min(reach.x, reach.y) - 0.5) / run);
    pixel = mix(pixel, other, run == 1.0 ? 0.125 * max(steps_in.x, steps_in.y) : share);
#endif
}
