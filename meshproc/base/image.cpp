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

template <class Channel>
vec4 load(const std::uint8_t* bytes) {
    glm::vec<4, Channel> stored;
    std::memcpy(&stored.x, bytes, sizeof stored);
    return vec4(stored) * (1.0F / std::numeric_limits<Channel>::max());
}

template <class Channel>
void store(std::uint8_t* bytes, vec4 value) {
    const glm::vec<4, Channel> stored(glm::clamp(value, 0.0F, 1.0F) * float{std::numeric_limits<Channel>::max()} +
                                      0.5F);
    std::memcpy(bytes, &stored.x, sizeof stored);
}

template <class Channel>
void halve_rows(std::array<const std::uint8_t*, 2> rows, int width, std::uint8_t* out) {
    using Texel = glm::vec<4, Channel>;
    for (int left = 0; left < width; left += 2, out += sizeof(Texel)) {
        glm::uvec4 sum(2); // So that the division rounds.
        for (const std::uint8_t* row : rows)
            for (const int x : {left, std::min(left + 1, width - 1)}) {
                Texel texel;
                std::memcpy(&texel.x, row + static_cast<std::size_t>(x) * sizeof texel, sizeof texel);
                sum += glm::uvec4(texel);
            }
        const Texel mean(sum / 4U);
        std::memcpy(out, &mean.x, sizeof mean);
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

vec4 Image::texel(int x, int y) const {
    const std::uint8_t* at = bytes.data() + offset_of(*this, x, y);
    return bits == 8 ? load<std::uint8_t>(at) : load<std::uint16_t>(at);
}

void Image::set_texel(int x, int y, vec4 value) {
    std::uint8_t* at = bytes.data() + offset_of(*this, x, y);
    bits == 8 ? store<std::uint8_t>(at, value) : store<std::uint16_t>(at, value);
}

Image make_image(int width, int height, int bits) {
    Image image{width, height, bits, {}};
    image.bytes.resize(offset_of(image, 0, height));
    std::ranges::fill(image.bytes, 0);
    return image;
}

Image halved(const Image& image) {
    Image half = make_image((image.width + 1) / 2, (image.height + 1) / 2, image.bits);
    const auto fill_row = [&](Index row) {
        const int top = 2 * static_cast<int>(row), bottom = std::min(top + 1, image.height - 1);
        const std::array rows{&image.bytes[offset_of(image, 0, top)], &image.bytes[offset_of(image, 0, bottom)]};
        std::uint8_t* out = &half.bytes[offset_of(half, 0, top / 2)];
        image.bits == 8 ? halve_rows<std::uint8_t>(rows, image.width, out)
                        : halve_rows<std::uint16_t>(rows, image.width, out);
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
