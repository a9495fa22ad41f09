#pragma once

#include "meshproc/array.hpp"
#include "meshproc/geometry.hpp"

#include <cstring>
#include <functional>
#include <span>

namespace tbn {

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// RGBA pixels with straight alpha, top row first. Values are as stored: nothing here applies a gamma.
struct Image {
    int width = 0;
    int height = 0;
    int bits = 8;              ///< For each channel: 8, or 16 in the machine's byte order.
    Array<std::uint8_t> bytes; ///< Rows are packed.

    /// Channels run from 0 to 1.
    vec4 texel(int x, int y) const { return bits == 8 ? load<std::uint8_t>(x, y) : load<std::uint16_t>(x, y); }
    void set_texel(int x, int y, vec4 value) {
        bits == 8 ? store<std::uint8_t>(x, y, value) : store<std::uint16_t>(x, y, value);
    }
    bool operator==(const Image&) const = default;

private:
    std::size_t number_of(int x, int y) const { return std::size_t(y) * std::size_t(width) + std::size_t(x); }

    template <class Channel>
    vec4 load(int x, int y) const {
        glm::vec<4, Channel> stored;
        std::memcpy(&stored.x, &bytes[number_of(x, y) * sizeof stored], sizeof stored);
        return vec4(stored) * (1.0F / std::numeric_limits<Channel>::max());
    }
    template <class Channel>
    void store(int x, int y, vec4 value) {
        const glm::vec<4, Channel> stored(glm::clamp(value, 0.0F, 1.0F) * float{std::numeric_limits<Channel>::max()} +
                                          0.5F);
        std::memcpy(&bytes[number_of(x, y) * sizeof stored], &stored.x, sizeof stored);
    }
};

/// Linear RGBA with no upper bound, top row first.
struct FloatImage {
    ivec2 size{0};
    Array<vec4> texels;
};

struct ImageHeader {
    ivec2 size{};
    int bits = 8;

    std::size_t decoded_bytes() const {
        return static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y * bits / 2);
    }
};

/// Transparent black.
Image make_image(int width, int height, int bits = 8);

/// Half as wide and high, rounded down as a mipmap is. Each texel is the mean of four: for sRGB colours, nearly that of
/// their light.
Image halved(const Image& image, bool is_srgb = false);

/// A normal map's colour, with the blue that makes its vector unit.
vec3 with_unit_blue(vec3 color);
/// Does that to every texel.
void rebuild_blue(Image& normal_map);

/// A normal map's colour, from a texel that has X in alpha and Y in green.
inline vec4 unpacked_from_alpha(vec4 texel) {
    return {with_unit_blue({texel.a, texel.g, 0}), 1};
}
/// The colour before it was multiplied by its alpha.
inline vec4 unpremultiplied(vec4 texel) {
    return texel.a > 0 ? vec4(vec3(texel) / texel.a, texel.a) : vec4(0.5F, 0.5F, 1, 0);
}
/// The image with `change` applied to every texel, and upside down if asked.
Image with_texels(const Image& image, const std::function<vec4(vec4)>& change, bool upside_down = false);

/// The texel in which a UV lies, with V up.
ivec2 texel_at(vec2 uv, ivec2 size, Wrap wrap_u, Wrap wrap_v);

/// Bilinear, as a GPU samples it, with V up: (0, 0) is the bottom left corner.
vec4 sample(const Image& image, vec2 uv, Wrap wrap_u = Wrap::repeat, Wrap wrap_v = Wrap::repeat);

} // namespace tbn
