#include "meshproc/image.hpp"

#include "meshproc/parallel.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace tbn {
namespace {

std::size_t offset_of(const Image& image, int x, int y) {
    const std::size_t pixel =
        static_cast<std::size_t>(y) * static_cast<std::size_t>(image.width) + static_cast<std::size_t>(x);
    return pixel * static_cast<std::size_t>(image.bits / 2);
}

/// `step` is 0 for an image that is one texel wide. It is written so that it vectorises.
template <class Channel, bool is_srgb>
void halve_rows(const Channel* __restrict top, const Channel* __restrict bottom, std::size_t width, std::size_t step,
                Channel* __restrict out) {
    constexpr std::array<float, 4> of_light{1, 1, 1, 0}; // Alpha has no gamma.
    for (std::size_t x = 0; x < width; ++x)
        for (std::size_t k = 0; k < 4; ++k) {
            const int a = top[8 * x + k], b = top[8 * x + step + k], c = bottom[8 * x + k],
                      d = bottom[8 * x + step + k];
            const float mean = float(a + b + c + d) / 4;
            const float squares = float(a) * float(a) + float(b) * float(b) + float(c) * float(c) + float(d) * float(d);
            out[4 * x + k] = static_cast<Channel>(
                // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround is not vectorised.
                is_srgb ? int(mean + (std::sqrt(squares) / 2 - mean) * of_light[k] + 0.5F) : (a + b + c + d + 2) / 4);
        }
}

int wrapped(int at, int size, Wrap wrap) {
    if (at >= 0 && at < size)
        return at;
    if (wrap == Wrap::clamp)
        return std::clamp(at, 0, size - 1);
    const int period = wrap == Wrap::mirror ? 2 * size : size;
    at = (at % period + period) % period;
    return at < size ? at : period - 1 - at;
}

} // namespace

Image make_image(int width, int height, int bits) {
    Image image{width, height, bits, {}};
    image.bytes.resize(offset_of(image, 0, height));
    std::ranges::fill(image.bytes, 0);
    return image;
}

Image halved(const Image& image, bool is_srgb) {
    Image half{std::max(image.width / 2, 1), std::max(image.height / 2, 1), image.bits, {}};
    half.bytes.resize(offset_of(half, 0, half.height));
    const auto fill_row_of = [&]<class Channel>(Channel, int y) {
        const auto row = [&](int number) {
            return reinterpret_cast<const Channel*>(
                &image.bytes[offset_of(image, 0, std::min(number, image.height - 1))]);
        };
        auto* out = reinterpret_cast<Channel*>(&half.bytes[offset_of(half, 0, y)]);
        const auto width = static_cast<std::size_t>(half.width);
        if (image.width == 1)
            halve_rows<Channel, false>(row(2 * y), row(2 * y + 1), width, 0, out);
        else if (is_srgb)
            halve_rows<Channel, true>(row(2 * y), row(2 * y + 1), width, 4, out);
        else
            halve_rows<Channel, false>(row(2 * y), row(2 * y + 1), width, 4, out);
    };
    const auto fill_row = [&](Index y) {
        image.bits == 8 ? fill_row_of(std::uint8_t{}, int(y)) : fill_row_of(std::uint16_t{}, int(y));
    };
    for_each_index(static_cast<Index>(half.height), {}, fill_row, 64);
    return half;
}

vec3 with_unit_blue(vec3 color) {
    const vec2 tilt = vec2(color) * 2.0F - 1.0F;
    return {color.x, color.y, std::sqrt(std::max(1 - dot(tilt, tilt), 0.0F)) * 0.5F + 0.5F};
}

void rebuild_blue(Image& normal_map) {
    const auto rebuild_row = [&](Index row) {
        for (int x = 0, y = static_cast<int>(row); x < normal_map.width; ++x) {
            const vec4 texel = normal_map.texel(x, y);
            normal_map.set_texel(x, y, vec4(with_unit_blue(texel), texel.a));
        }
    };
    for_each_index(static_cast<Index>(normal_map.height), {}, rebuild_row, 64);
}

ivec2 texel_at(vec2 uv, ivec2 size, Wrap wrap_u, Wrap wrap_v) {
    const ivec2 at(glm::clamp(glm::floor(dvec2(uv) * dvec2(size)), -1e9, 1e9));
    return {wrapped(at.x, size.x, wrap_u), wrapped(size.y - 1 - at.y, size.y, wrap_v)};
}

vec4 sample(const Image& image, vec2 uv, Wrap wrap_u, Wrap wrap_v) {
    const dvec2 at = glm::clamp(dvec2(uv.x, 1.0 - uv.y) * dvec2(image.width, image.height) - 0.5, -1e9, 1e9);
    const ivec2 low(glm::floor(at));
    const vec2 blend(at - dvec2(low));
    const int left = wrapped(low.x, image.width, wrap_u);
    const int right = wrapped(low.x + 1, image.width, wrap_u);
    const auto row = [&](int y) {
        y = wrapped(y, image.height, wrap_v);
        return glm::mix(image.texel(left, y), image.texel(right, y), blend.x);
    };
    return glm::mix(row(low.y), row(low.y + 1), blend.y);
}

Image with_texels(const Image& image, const std::function<vec4(vec4)>& change, bool upside_down) {
    Image result{image.width, image.height, image.bits, Array<std::uint8_t>(image.bytes.size())};
    const auto change_row = [&](Index row) {
        for (int x = 0, y = static_cast<int>(row); x < image.width; ++x)
            result.set_texel(x, y, change(image.texel(x, upside_down ? image.height - 1 - y : y)));
    };
    for_each_index(static_cast<Index>(image.height), {}, change_row, 64);
    return result;
}

} // namespace tbn
