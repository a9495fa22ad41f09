#include "meshproc/io/image/decoders.hpp"

#include "meshproc/io/files.hpp"
#include "meshproc/io/image/bc7.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>

namespace tbn {
namespace {

using Texel = std::array<std::uint8_t, 4>;
using Block = std::array<Texel, 16>;

enum class Coding : std::uint8_t { masks, bc1, bc2, bc3, bc4, bc5, bc7 };

struct PixelFormat {
    Coding coding = Coding::masks;
    bool is_signed = false;
    std::uint32_t bits = 0; ///< Of a texel that is not compressed.
    std::array<std::uint32_t, 4> masks{};
    std::size_t start = 128;

    // A cell is a block of 4 x 4 texels, or one texel that is not compressed.
    std::size_t cell_side() const { return coding != Coding::masks ? 4 : 1; }
    std::size_t cell_bytes() const {
        return coding == Coding::masks ? bits / 8 : coding == Coding::bc1 || coding == Coding::bc4 ? 8 : 16;
    }
    std::size_t cells(std::size_t texels) const { return (texels + cell_side() - 1) / cell_side(); }
};

std::optional<PixelFormat> dxgi_format(std::uint32_t format) {
    const auto masks = [](std::uint32_t bits, std::array<std::uint32_t, 4> of_channel) {
        return PixelFormat{.bits = bits, .masks = of_channel};
    };
    if (format >= 70 && format <= 84) // BC1 to BC5, each in three variants.
        return PixelFormat{.coding = static_cast<Coding>(1 + (format - 70) / 3),
                           .is_signed = format == 81 || format == 84};
    if (format >= 97 && format <= 99)
        return PixelFormat{.coding = Coding::bc7};
    if (format >= 27 && format <= 29)
        return masks(32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000});
    if (format == 87 || format == 88 || (format >= 90 && format <= 93))
        return masks(32, {0xFF0000, 0xFF00, 0xFF, format == 88 || format >= 92 ? 0 : 0xFF000000});
    if (format == 24)
        return masks(32, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000});
    if (format == 35)
        return masks(32, {0xFFFF, 0xFFFF0000, 0, 0});
    if (format == 49)
        return masks(16, {0xFF, 0xFF00, 0, 0});
    if (format == 61)
        return masks(8, {0xFF, 0xFF, 0xFF, 0});
    return {};
}

PixelFormat pixel_format_of(std::string_view bytes, const std::string& name) {
    constexpr std::uint32_t has_alpha = 1, has_code = 4, is_grey = 0x20000, is_signed = 0x80000;
    const auto field = [&](std::size_t offset) { return number_at<std::uint32_t>(bytes, offset); };
    const std::uint32_t flags = field(80);
    const std::string_view code = bytes.substr(84, 4);
    std::string format = excerpt(code);
    if ((flags & has_code) == 0) {
        PixelFormat pixels{.is_signed = (flags & is_signed) != 0,
                           .bits = field(88),
                           .masks = {field(92), field(96), field(100), (flags & has_alpha) != 0 ? field(104) : 0}};
        if ((flags & is_grey) != 0)
            pixels.masks[1] = pixels.masks[2] = pixels.masks[0];
        if (pixels.bits > 0 && pixels.bits <= 32 && pixels.bits % 8 == 0)
            return pixels;
        format = fmt::format("of {} bits", pixels.bits);
    } else if (code == "DX10") {
        if (std::optional<PixelFormat> pixels = dxgi_format(field(128))) {
            pixels->start = 148;
            return *pixels;
        }
        format = fmt::format("DXGI {}", field(128));
    } else {
        constexpr std::array<std::string_view, 5> codes{"DXT1", "DXT2 DXT3", "DXT4 DXT5 RXGB", "ATI1 BC4U BC4S",
                                                        "ATI2 BC5U BC5S"};
        for (std::size_t i = 0; i < codes.size(); ++i)
            if (codes[i].find(code) != std::string_view::npos)
                return {.coding = static_cast<Coding>(i + 1), .is_signed = code[3] == 'S'};
    }
    throw Error(name, fmt::format("the DDS format {} cannot be read", format),
                "Save it as BC1, BC3, BC5, BC7 or uncompressed, or as PNG");
}

std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(std::lround(value * 255));
}

float masked(std::uint32_t bits, std::uint32_t mask, bool is_signed = false) {
    const std::uint32_t sign = is_signed ? std::bit_floor(mask) : 0;
    return static_cast<float>((bits ^ sign) & mask) / static_cast<float>(mask);
}

void decode_colors(std::uint64_t bits, bool may_be_clear, Block& block) {
    const auto color = [](std::uint32_t c) { return vec4(masked(c, 0xF800), masked(c, 0x7E0), masked(c, 0x1F), 1); };
    const auto first = static_cast<std::uint16_t>(bits);
    const auto second = static_cast<std::uint16_t>(bits >> 16);
    const vec4 a = color(first);
    const vec4 b = color(second);
    const bool three = may_be_clear && first <= second;
    const std::array colors{a, b, mix(a, b, three ? 0.5F : 1 / 3.0F), three ? vec4(0) : mix(a, b, 2 / 3.0F)};
    std::array<Texel, 4> palette{};
    std::ranges::transform(colors, palette.begin(), [](vec4 c) {
        return Texel{to_byte(c.r), to_byte(c.g), to_byte(c.b), to_byte(c.a)};
    });
    for (std::size_t i = 0; i < 16; ++i)
        block[i] = palette[bits >> (32 + 2 * i) & 3];
}

void decode_channel(std::uint64_t bits, bool is_signed, std::size_t channel, Block& block) {
    const auto end = [&](std::uint64_t byte) {
        const float signed_value = std::max<float>(static_cast<std::int8_t>(byte), -127) / 254 + 0.5F;
        return is_signed ? signed_value : static_cast<float>(byte & 255) / 255;
    };
    const float a = end(bits);
    const float b = end(bits >> 8);
    std::array<std::uint8_t, 8> palette{to_byte(a), to_byte(b), 0, 0, 0, 0, 0, 255};
    const std::size_t steps = a > b ? 7 : 5;
    for (std::size_t i = 1; i < steps; ++i)
        palette[i + 1] = to_byte(glm::mix(a, b, static_cast<float>(i) / static_cast<float>(steps)));
    for (std::size_t i = 0; i < 16; ++i)
        block[i][channel] = palette[bits >> (16 + 3 * i) & 7];
}

Block decode_block(std::string_view bytes, const PixelFormat& pixels) {
    if (pixels.coding == Coding::bc7)
        return decode_bc7(bytes);
    const auto first = number_at<std::uint64_t>(bytes, 0);
    const auto second = number_at<std::uint64_t>(bytes, 8);
    Block block;
    block.fill({0, 0, 0, 255});
    if (pixels.coding <= Coding::bc3)
        decode_colors(pixels.coding == Coding::bc1 ? first : second, pixels.coding == Coding::bc1, block);
    if (pixels.coding == Coding::bc2)
        for (std::size_t i = 0; i < 16; ++i)
            block[i][3] = static_cast<std::uint8_t>((first >> (4 * i) & 15) * 17);
    if (pixels.coding == Coding::bc3)
        decode_channel(first, false, 3, block);
    if (pixels.coding >= Coding::bc4)
        for (std::size_t channel = 0; channel < (pixels.coding == Coding::bc4 ? 3 : 2); ++channel)
            decode_channel(pixels.coding == Coding::bc5 && channel == 1 ? second : first, pixels.is_signed, channel,
                           block);
    return block;
}

Texel decode_texel(std::string_view bytes, const PixelFormat& pixels) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, bytes.data(), bytes.size());
    Texel texel{0, 0, 0, 255};
    for (std::size_t channel = 0; channel < 4; ++channel)
        if (pixels.masks[channel] != 0)
            texel[channel] = to_byte(masked(bits, pixels.masks[channel], pixels.is_signed));
    return texel;
}

ImageHeader probe_dds(std::string_view bytes, const std::string& name) {
    const std::size_t height = number_at<std::uint32_t>(bytes, 12);
    const std::size_t width = number_at<std::uint32_t>(bytes, 16);
    const auto check = [&](bool data_suffices) {
        check_image_size(static_cast<std::int64_t>(width), static_cast<std::int64_t>(height), data_suffices, name);
    };
    check(bytes.size() >= 128);
    const PixelFormat pixels = pixel_format_of(bytes, name);
    check(bytes.size() >= pixels.start + pixels.cells(width) * pixels.cells(height) * pixels.cell_bytes());
    return {ivec2(width, height)};
}

Image decode_dds(std::string_view bytes, const std::string& name) {
    const ivec2 size = probe_dds(bytes, name).size;
    const auto width = static_cast<std::size_t>(size.x), height = static_cast<std::size_t>(size.y);
    const PixelFormat pixels = pixel_format_of(bytes, name);
    const bool compressed = pixels.coding != Coding::masks;
    const std::size_t side = pixels.cell_side(), cell_bytes = pixels.cell_bytes();
    const std::size_t columns = pixels.cells(width), rows = pixels.cells(height);

    Image image{static_cast<int>(width), static_cast<int>(height), 8, Array<std::uint8_t>(width * height * 4)};
    const auto decode_row = [&](std::size_t row) {
        for (std::size_t column = 0; column < columns; ++column) {
            const std::string_view cell =
                bytes.substr(pixels.start + (row * columns + column) * cell_bytes, cell_bytes);
            const Block block = compressed ? decode_block(cell, pixels) : Block{decode_texel(cell, pixels)};
            for (std::size_t y = row * side; y < std::min(height, (row + 1) * side); ++y)
                for (std::size_t x = column * side; x < std::min(width, (column + 1) * side); ++x)
                    std::ranges::copy(block[y % side * 4 + x % side], &image.bytes[(y * width + x) * 4]);
        }
    };
    for_each_index(static_cast<Index>(rows), {}, decode_row, 64);
    if (pixels.coding == Coding::bc5)
        rebuild_blue(image);
    return image;
}

} // namespace

const Decoder dds_decoder{probe_dds, decode_dds};

} // namespace tbn
