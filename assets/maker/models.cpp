#include "assets/maker/maker.hpp"

#include <algorithm>

namespace tbn::maker {
namespace {

using Curve = std::function<vec2(float)>;

Curve line(vec2 from, vec2 to) {
    return [=](float t) { return glm::mix(from, to, t); };
}

Curve bezier(vec2 a, vec2 b, vec2 c, vec2 d) {
    return [=](float t) {
        const float s = 1 - t;
        return s * s * s * a + 3 * s * s * t * b + 3 * s * t * t * c + t * t * t * d;
    };
}

vec2 around(float turns) {
    return {std::cos(2 * pi * glm::fract(turns)), std::sin(2 * pi * glm::fract(turns))};
}

std::function<vec2(vec2)> in_box(vec2 low, vec2 high) {
    return [=](vec2 at) { return glm::mix(low, high, at); };
}

/// A flat map of a cap whose centre is at t = 0 or 1.
std::function<vec2(vec2)> in_disc(vec2 center, float radius, bool centre_is_last) {
    return [=](vec2 at) {
        return center + radius * (centre_is_last ? (1 - at.y) * around(at.x) : at.y * around(at.x) * vec2(1, -1));
    };
}

/// Turns a profile of (radius, height) about Z, starting behind the teapot.
std::function<vec3(vec2)> lathe(const Curve& profile) {
    return [=](vec2 at) { return vec3(profile(at.y).x * around(at.x + 0.25F), profile(at.y).y); };
}

/// Sweeps a circle along a path in the XZ plane.
std::function<vec3(vec2)> tube(const Curve& path, const std::function<float(float)>& radius_at) {
    return [=](vec2 at) {
        const vec2 along = normalize(path(at.y + 0.001F) - path(at.y - 0.001F));
        const vec2 ring = radius_at(at.y) * around(at.x);
        return vec3(path(at.y).x, 0, path(at.y).y) + vec3(0, ring.x, 0) + ring.y * vec3(-along.y, 0, along.x);
    };
}

constexpr int lathe_steps = 24;

Shape teapot_body() {
    Shape body{"Body"};
    add_patch(body, {lathe_steps, 1}, 2, lathe(line({0, 0}, {0.6F, 0})), in_disc({0.88F, 0.88F}, 0.085F, false));
    add_patch(body, {lathe_steps, 10}, 1, lathe(bezier({0.6F, 0}, {1.2F, 0.25F}, {1.25F, 1.3F}, {0.62F, 1.62F})),
              in_box({0.02F, 0.02F}, {0.98F, 0.32F}));
    add_patch(body, {lathe_steps, 1}, 3, lathe(line({0.62F, 1.62F}, {0.62F, 1.7F})),
              in_box({0.02F, 0.32F}, {0.98F, 0.335F}));
    add_patch(body, {lathe_steps, 1}, 4, lathe(line({0.62F, 1.7F}, {0, 1.7F})), in_disc({0.68F, 0.88F}, 0.085F, true));
    return body;
}

Shape teapot_lid() {
    Shape lid{"Lid", 1};
    // It reaches far into the pot, so that it is thick and does not glow like the handle.
    add_patch(lid, {lathe_steps, 1}, 2, lathe(line({0, 0.1F}, {0.56F, 0.1F})), in_disc({0.88F, 0.68F}, 0.08F, false));
    add_patch(lid, {lathe_steps, 1}, 3, lathe(line({0.56F, 0.1F}, {0.56F, 1.72F})),
              in_box({0.02F, 0.74F}, {0.52F, 0.97F}));
    add_patch(lid, {lathe_steps, 4}, 1, lathe(bezier({0.56F, 1.72F}, {0.52F, 1.92F}, {0.14F, 1.84F}, {0.13F, 1.98F})),
              in_box({0.02F, 0.56F}, {0.52F, 0.64F}));
    // The knob is unwrapped as a quarter disc, so its UV axes turn three quarters around the one UV at its top: a pole.
    add_patch(lid, {lathe_steps, 4}, 1, lathe(bezier({0.13F, 1.98F}, {0.3F, 2.1F}, {0.22F, 2.22F}, {0, 2.22F})),
              [](vec2 at) { return vec2(0.58F, 0.56F) + 0.17F * (1 - at.y) * around(at.x / 4); });
    return lid;
}

Shape teapot_tube(const std::string& name, const Curve& path, const std::function<float(float)>& radius_at, vec2 low,
                  vec2 high) {
    Shape shape{name, 1};
    // Turned a quarter, so that the strip lies along the layout.
    add_patch(shape, {10, 14}, 1, tube(path, radius_at),
              [=](vec2 at) { return glm::mix(low, high, vec2(at.y, 1 - at.x)); });
    return shape;
}

// The crate's faces, each as its normal and the direction of U, in a layout of three by two.
constexpr std::array<std::array<vec3, 2>, 6> crate_faces{{{{{0, 0, 1}, {1, 0, 0}}},
                                                          {{{1, 0, 0}, {0, 0, -1}}},
                                                          {{{0, 1, 0}, {1, 0, 0}}},
                                                          {{{0, 0, -1}, {-1, 0, 0}}},
                                                          {{{-1, 0, 0}, {0, 0, 1}}},
                                                          {{{0, -1, 0}, {0, 0, 1}}}}};
constexpr float crate_half_chart = 0.15F;

vec2 crate_chart_center(std::size_t face) {
    return (vec2(face % 3, face / 3) + 0.5F) / vec2(3, 2);
}

vec3 on_crate(std::size_t face, vec3 local) {
    const auto [normal, across] = crate_faces[face];
    return across * local.x + cross(normal, across) * local.y + normal * local.z;
}

/// A frame with a stud at each corner, around sunken planks.
float crate_height(vec2 at) {
    const vec2 out = glm::abs(at);
    const float inside = 1 - glm::smoothstep(0.6F, 0.68F, std::max(out.x, out.y));
    const float groove = 1 - glm::smoothstep(0.0F, 0.12F, std::abs(glm::fract(at.y / 0.32F + 0.5F) - 0.5F));
    const float stud = 1 - glm::smoothstep(0.0F, 0.075F, glm::distance(out, vec2(0.77F)));
    return 0.04F * stud - inside * (0.05F + 0.018F * groove);
}

} // namespace

std::string teapot_ase() {
    const Shape handle = teapot_tube("Handle", bezier({-0.8F, 1.32F}, {-2.1F, 1.75F}, {-2.0F, 0.5F}, {-0.82F, 0.4F}),
                                     [](float) { return 0.085F; }, {0.02F, 0.37F}, {0.42F, 0.445F});
    const Shape spout =
        teapot_tube("Spout", bezier({0.8F, 0.55F}, {1.75F, 0.6F}, {1.3F, 1.4F}, {1.85F, 1.66F}),
                    [](float t) { return 0.075F + 0.16F * (1 - t) * (1 - t); }, {0.5F, 0.37F}, {0.78F, 0.48F});
    return as_ase({teapot_body(), teapot_lid(), handle, spout},
                  {{"Glaze", {0.85F, 0.83F, 0.8F}}, {"Trim", {0.78F, 0.76F, 0.74F}}});
}

std::string mirrored_patch_obj() {
    Shape patch{"Patch"};
    const auto position_at = [](vec2 at) {
        const vec2 flat = (2.0F * at - 1.0F) * vec2(1.4F, 1);
        return vec3(flat, -0.22F * flat.x * flat.x - 0.14F * flat.y * flat.y);
    };
    add_patch(patch, {6, 4}, 1, position_at,
              [](vec2 at) { return vec2(0.28125F + 0.35F * std::abs(2 * at.x - 1), 0.25F + 0.5F * at.y); });
    return as_obj(patch, "");
}

std::string tentacle_json() {
    Shape tentacle{"Tentacle"};
    constexpr float height = 3;
    const auto surface = tube(bezier({0, 0}, {0, 1.2F}, {1.1F, 1.7F}, {0.5F, height}),
                              [](float t) { return 0.42F * std::sqrt(std::max(1 - t, 0.0F)) * (1 - 0.45F * t); });
    add_patch(tentacle, {12, 20}, 1, surface, in_box({0.03F, 0.03F}, {0.6F, 0.97F}));
    add_patch(
        tentacle, {12, 1}, 1,
        [&](vec2 at) {
            return surface({at.x, 0}) * at.y;
        },
        in_disc({0.8F, 0.2F}, 0.12F, false));
    return as_blender_json(tentacle, "TentacleRig", [](vec3 position) {
        std::vector<float> weights(4);
        const float along = std::clamp(position.z / height * 4 - 0.5F, 0.0F, 3.0F);
        for (std::size_t bone = 0; bone < weights.size(); ++bone)
            weights[bone] = glm::smoothstep(0.0F, 1.0F, 1 - std::abs(along - static_cast<float>(bone)));
        return weights;
    });
}

std::string crate_obj() {
    Shape crate{"Crate"};
    for (std::size_t face = 0; face < crate_faces.size(); ++face)
        add_patch(
            crate, {1, 1}, 1,
            [&](vec2 at) {
                return on_crate(face, {2.0F * at - 1.0F, 1});
            },
            in_box(crate_chart_center(face) - crate_half_chart, crate_chart_center(face) + crate_half_chart));
    return as_obj(crate, "crate");
}

Image crate_object_space_map() {
    return paint_texels(1024, [](vec2 uv) {
        const std::size_t face = static_cast<std::size_t>(uv.x * 3) + 3 * static_cast<std::size_t>(uv.y * 2);
        const vec2 at = glm::clamp((uv - crate_chart_center(face)) / crate_half_chart, -1.0F, 1.0F);
        constexpr float bevel = 0.12F;
        const vec2 rounded = (at - glm::clamp(at, bevel - 1, 1 - bevel)) / bevel;
        return normalize(on_crate(face, {rounded - slope_of(crate_height, at), 1})) * 0.5F + 0.5F;
    });
}

} // namespace tbn::maker
