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

Shape teapot_tube(const std::string& name, const Curve& path, const std::function<float(float)>& radius_at,
                  const std::function<vec2(vec2)>& uv_at) {
    Shape shape{name, 1};
    add_patch(shape, {10, 14}, 1, tube(path, radius_at), uv_at);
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

/// Smooth, from 0 to 1, with features about one unit wide.
float noise(vec2 at) {
    const auto random = [](vec2 cell) {
        return glm::fract(float(std::sin(dot(dvec2(cell), dvec2(41.7, 289.3))) * 9371.31));
    };
    const vec2 cell = glm::floor(at), t = glm::smoothstep(0.0F, 1.0F, at - cell);
    return glm::mix(glm::mix(random(cell), random(cell + vec2(1, 0)), t.x),
                    glm::mix(random(cell + vec2(0, 1)), random(cell + 1.0F), t.x), t.y);
}

/// Colour in sRGB, then roughness, then metal.
std::array<vec3, 3> supply_crate_surface(vec2 uv) {
    const std::size_t face = static_cast<std::size_t>(uv.x * 3) + 3 * static_cast<std::size_t>(uv.y * 2);
    const vec2 at = glm::clamp((uv - crate_chart_center(face)) / crate_half_chart, -1.0F, 1.0F), out = glm::abs(at);
    const vec2 seed = at + 7.0F * static_cast<float>(face);
    const float edge = std::max(out.x, out.y), plank = std::round(at.y / 0.32F + 0.5F);
    const float grain =
        0.6F * noise({1.5F * seed.x + 13 * plank, 38 * seed.y}) + 0.4F * noise({5 * seed.x, 90 * seed.y});
    const float shade = glm::smoothstep(0.0F, 0.07F, std::abs(glm::fract(at.y / 0.32F + 0.5F) - 0.5F)) *
                        (1 - 0.6F * glm::smoothstep(0.5F, 0.63F, edge));
    const vec3 wood = glm::mix(vec3(0.45F, 0.29F, 0.16F), vec3(0.8F, 0.6F, 0.38F),
                               0.7F * grain + 0.3F * noise({plank, seed.y - at.y})) *
                      (0.4F + 0.6F * shade);
    const float chips = 0.6F * noise(9.0F * seed) + 0.4F * noise(31.0F * seed);
    const float worn = std::max({glm::smoothstep(0.88F, 1.0F, edge), 1 - glm::smoothstep(0.64F, 0.71F, edge),
                                 2 - glm::smoothstep(0.04F, 0.1F, glm::distance(out, vec2(0.77F))) * 2});
    const float bare = glm::smoothstep(0.8F, 0.85F, chips + 0.38F * worn), steel = glm::smoothstep(0.615F, 0.63F, edge);
    const vec3 frame =
        glm::mix(vec3(0.22F, 0.36F, 0.4F) * (0.9F + 0.2F * noise(3.0F * seed)), vec3(0.74F, 0.74F, 0.76F), bare);
    return {glm::mix(wood, frame, steel), vec3(glm::mix(0.5F, 0.3F, steel)), vec3(bare * steel)};
}

} // namespace

std::array<Image, 3> supply_crate_maps() {
    const auto map = [](std::size_t which, int side) {
        return paint_texels(side, [&](vec2 uv) { return supply_crate_surface(uv)[which]; });
    };
    return {map(0, 768), map(1, 256), map(2, 768)};
}

std::string teapot_ase() {
    const Shape handle = teapot_tube(
        "Handle", bezier({-0.8F, 1.32F}, {-2.1F, 1.75F}, {-2.0F, 0.5F}, {-0.82F, 0.4F}), [](float) { return 0.085F; },
        [](vec2 at) {
            // Its two sides are mirrored along a slanted line, across which T and B turn too little for the rotation
            // rule.
            const float across = std::abs(2 * glm::fract(at.x + 0.2F) - 1);
            return vec2(0.05F, 0.405F) + 0.11F * at.y * vec2(1, 1) + 0.036F * across * vec2(1, -1);
        });
    const Shape spout = teapot_tube(
        "Spout", bezier({0.8F, 0.55F}, {1.75F, 0.6F}, {1.3F, 1.4F}, {1.85F, 1.66F}),
        [](float t) { return 0.075F + 0.16F * (1 - t) * (1 - t); },
        [](vec2 at) { return glm::mix(vec2(0.5F, 0.37F), vec2(0.78F, 0.48F), vec2(at.y, 1 - at.x)); });
    return as_ase({teapot_body(), teapot_lid(), handle, spout},
                  {{"Glaze", {0.85F, 0.83F, 0.8F}}, {"Trim", {0.78F, 0.76F, 0.74F}}});
}

std::string mirrored_patch_obj(bool is_quartered) {
    Shape patch{"Patch"};
    const auto position_at = [](vec2 at) {
        const vec2 flat = (2.0F * at - 1.0F) * vec2(1.4F, 1);
        return vec3(flat, -0.22F * flat.x * flat.x - 0.14F * flat.y * flat.y);
    };
    add_patch(patch, {6, 4}, 1, position_at, [=](vec2 at) {
        return vec2(0.28125F + 0.35F * std::abs(2 * at.x - 1),
                    0.25F + (is_quartered ? std::abs(0.5F * at.y - 0.25F) : 0.5F * at.y));
    });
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

std::string crate_obj(const std::string& material) {
    Shape crate{"Crate"};
    for (std::size_t face = 0; face < crate_faces.size(); ++face)
        add_patch(
            crate, {1, 1}, 1,
            [&](vec2 at) {
                return on_crate(face, {2.0F * at - 1.0F, 1});
            },
            in_box(crate_chart_center(face) - crate_half_chart, crate_chart_center(face) + crate_half_chart));
    return as_obj(crate, material);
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
