#include "renderer/environment.hpp"

#include "meshproc/parallel.hpp"

namespace tbn {
namespace {

constexpr ivec2 sharpest_size(1024, 512);
constexpr std::size_t level_count = 8;
constexpr std::size_t first_blurred = 3; // Before it, a level's own texels are as wide as its blur.

/// Calls `value_at(texel)` for each texel, on all cores.
FloatImage painted(ivec2 size, const auto& value_at) {
    FloatImage image{size, Array<vec4>(std::size_t(size.x) * std::size_t(size.y))};
    const auto paint_row = [&](Index y) {
        for (int x = 0; x < size.x; ++x)
            image.texels[y * Index(size.x) + Index(x)] = value_at(ivec2(x, y));
    };
    for_each_index(Index(size.y), {}, paint_row, 8);
    return image;
}

/// The direction of each texel, from one sine and cosine for each row and column.
class Directions {
public:
    explicit Directions(ivec2 size) {
        for (int x = 0; x < size.x; ++x)
            yaws_.push_back(on_circle(2 * pi * ((float(x) + 0.5F) / float(size.x) - 0.5F)));
        for (int y = 0; y < size.y; ++y)
            tilts_.push_back(on_circle(pi * (float(y) + 0.5F) / float(size.y)));
    }
    vec3 operator()(ivec2 texel) const {
        const vec2 yaw = yaws_[std::size_t(texel.x)], tilt = tilts_[std::size_t(texel.y)];
        return {yaw.y * tilt.y, tilt.x, yaw.x * tilt.y};
    }

private:
    static vec2 on_circle(float angle) { return {std::cos(angle), std::sin(angle)}; }

    std::vector<vec2> yaws_, tilts_;
};

/// Each texel is the mean of those that it covers.
FloatImage resized(const FloatImage& image, ivec2 size) {
    return painted(size, [&](ivec2 texel) {
        const ivec2 low = texel * image.size / size, high = glm::max((texel + 1) * image.size / size, low + 1);
        vec4 sum(0);
        for (int y = low.y; y < high.y; ++y)
            for (int x = low.x; x < high.x; ++x)
                sum += glm::clamp(image.texels[std::size_t(y) * std::size_t(image.size.x) + std::size_t(x)], 0.0F,
                                  60'000.0F); // As a half float holds.
        return sum / float((high.x - low.x) * (high.y - low.y));
    });
}

/// Weighs the texels around each direction by the GGX lobe of this squared roughness.
FloatImage blurred(const FloatImage& image, float alpha) {
    const Directions directions(image.size);
    const int reach =
        std::min(7, image.size.y); // In rows. The lobe is two wide, and past this under a hundredth is left.
    return painted(image.size, [&](ivec2 texel) {
        const vec3 axis = directions(texel);
        const int wide = std::min(int(float(reach) / length(vec2(axis.x, axis.z))), image.size.x / 2);
        vec4 sum(0);
        for (int y = std::max(texel.y - reach, 0); y <= std::min(texel.y + reach, image.size.y - 1); ++y) {
            const float area = length(vec2(directions({0, y}).x, directions({0, y}).z));
            for (int offset = -wide; offset <= wide - (wide == image.size.x / 2 ? 1 : 0); ++offset) {
                const int x = (texel.x + offset) & (image.size.x - 1);
                const float cosine = std::max(dot(axis, directions({x, y})), 0.0F);
                const float falloff = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
                sum += vec4(vec3(image.texels[std::size_t(y) * std::size_t(image.size.x) + std::size_t(x)]), 1) *
                       (area * cosine / (falloff * falloff));
            }
        }
        return sum / sum.w;
    });
}

std::array<vec3, 9> irradiance_of(const FloatImage& image) {
    // Each spherical harmonic's squared scale, times what the cosine lobe keeps of its band.
    constexpr std::array<float, 9> scales{1, 2, 2, 2, 15 / 4.0F, 15 / 4.0F, 15 / 4.0F, 15 / 16.0F, 5 / 16.0F};
    const Directions directions(image.size);
    std::array<vec3, 9> sums{};
    float total = 0;
    for (int i = 0; const vec4& light : image.texels) {
        const vec3 d = directions({i % image.size.x, i / image.size.x});
        const float area = length(vec2(d.x, d.z));
        const std::array<float, 9> terms{
            1, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, d.x * d.x - d.y * d.y, 3 * d.z * d.z - 1};
        for (std::size_t k = 0; k < sums.size(); ++k)
            sums[k] += vec3(light) * (terms[k] * scales[k] * area);
        total += area;
        ++i;
    }
    for (vec3& sum : sums)
        sum /= total;
    return sums;
}

Environment with_levels(FloatImage sharpest) {
    Environment environment;
    std::vector<FloatImage>& levels = environment.levels;
    levels.push_back(std::move(sharpest));
    while (levels.size() < level_count)
        levels.push_back(resized(levels.back(), levels.back().size / 2));
    environment.irradiance = irradiance_of(levels[4]);
    for (std::size_t k = first_blurred; k < level_count; ++k)
        levels[k] = blurred(levels[k], std::min(float(1 << k) / 100, 1.0F));
    return environment;
}

/// A lit rectangle that faces the middle of the room.
struct Softbox {
    Softbox(float yaw, float pitch, vec2 its_half_size, vec3 its_light) : half_size(its_half_size), light(its_light) {
        const vec2 angle = glm::radians(vec2(yaw, pitch));
        const vec3 ahead(std::sin(angle.x) * std::cos(angle.y), std::sin(angle.y),
                         std::cos(angle.x) * std::cos(angle.y));
        const vec3 right(std::cos(angle.x), 0, -std::sin(angle.x));
        to_own = transpose(mat3(right, cross(ahead, right), ahead));
    }

    vec3 toward(vec3 direction) const {
        const vec3 own = to_own * direction;
        if (std::abs(own.x) >= half_size.x * own.z || std::abs(own.y) >= half_size.y * own.z)
            return vec3(0);
        // Straight bars across it bend wherever the normals do.
        const vec2 place = glm::abs(vec2(own)) / own.z;
        const vec2 inside = glm::min(glm::min(half_size - place, place - 0.008F) / 0.012F, 1.0F);
        return light * std::max(std::min(inside.x, inside.y), 0.0F) * (1 - 0.35F * length(place / half_size));
    }

    mat3 to_own{1};
    vec2 half_size;
    vec3 light;
};

} // namespace

Environment studio_environment() {
    const std::array<Softbox, 5> boxes{{{0, main_light_pitch, {0.42F, 0.36F}, {12.5F, 12, 11.2F}},
                                        {105, 12, {0.2F, 0.6F}, {3, 3.2F, 3.6F}},
                                        {-75, 5, {0.1F, 0.55F}, {3, 3, 3}},
                                        {-150, 28, {0.3F, 0.3F}, {5, 5.2F, 5.6F}},
                                        {170, 72, {0.4F, 0.2F}, {2.5F, 2.5F, 2.5F}}}};
    const Directions directions(sharpest_size);
    return with_levels(painted(sharpest_size, [&](ivec2 texel) {
        const vec3 direction = directions(texel);
        // Pale panels on dark walls, and rings on the floor, give a mirror something to bend everywhere.
        const float panel =
            glm::smoothstep(0.3F, 0.34F, std::abs(glm::fract(9 * float(texel.x) / sharpest_size.x) - 0.5F));
        const float wall = glm::mix(0.3F + 0.5F * direction.y, 0.03F + 0.3F * direction.y * direction.y,
                                    panel * (1 - glm::smoothstep(0.6F, 0.9F, direction.y))) +
                           0.02F;
        const float ring =
            glm::smoothstep(0.22F, 0.28F, std::abs(glm::fract(14 * float(texel.y) / sharpest_size.y) - 0.5F));
        const float floor = (0.05F - 0.42F * direction.y) * (1.4F - 1.15F * ring);
        vec3 light(glm::mix(floor, wall, glm::smoothstep(-0.13F, -0.11F, direction.y)));
        for (const Softbox& box : boxes)
            light += box.toward(direction);
        return vec4(light, 1);
    }));
}

Environment prefiltered(const FloatImage& panorama) {
    FloatImage sharpest = resized(panorama, sharpest_size);
    for (auto row = sharpest.texels.begin(); row != sharpest.texels.end(); row += sharpest_size.x)
        std::reverse(row, row + sharpest_size.x); // A panorama is seen from inside.
    return with_levels(std::move(sharpest));
}

} // namespace tbn
