// BC7, as Khronos' Data Format Specification defines it.

#include "meshproc/io/image/bc7.hpp"

#include "meshproc/io/files.hpp"

namespace tbn {
namespace {

/// How many bits each field of a block has.
struct Mode {
    unsigned subsets, partition, rotation, selector, color, alpha, endpoint_p, shared_p, index, second_index;
};
constexpr std::array<Mode, 8> modes{{{3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
                                     {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
                                     {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
                                     {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
                                     {1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
                                     {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
                                     {1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
                                     {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}}};

// For each partition, the subset of each texel: one bit with two subsets, and two bits with three.
constexpr std::array<std::uint16_t, 64> two_subsets{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
constexpr std::array<std::uint32_t, 64> three_subsets{
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};
// A bit for each texel, other than the first, whose index is stored with one bit less.
constexpr std::array<std::uint16_t, 64> two_anchors{
    0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000,
    0x8000, 0x8000, 0x8000, 0x8000, 0x0004, 0x0100, 0x0004, 0x0004, 0x0100, 0x0100, 0x8000, 0x0004, 0x0100,
    0x0004, 0x0004, 0x0100, 0x0100, 0x0004, 0x0004, 0x8000, 0x8000, 0x0040, 0x0100, 0x0004, 0x0100, 0x8000,
    0x8000, 0x0004, 0x0100, 0x0004, 0x0004, 0x0004, 0x8000, 0x8000, 0x0040, 0x0040, 0x0004, 0x0040, 0x0100,
    0x8000, 0x8000, 0x0004, 0x0004, 0x8000, 0x8000, 0x8000, 0x8000, 0x8000, 0x0004, 0x0004, 0x8000};
constexpr std::array<std::uint16_t, 64> three_anchors{
    0x8008, 0x0108, 0x8100, 0x8008, 0x8100, 0x8008, 0x8008, 0x8100, 0x8100, 0x8100, 0x8040, 0x8040, 0x8040,
    0x8020, 0x8008, 0x0108, 0x8008, 0x0108, 0x8100, 0x8008, 0x8008, 0x0108, 0x8040, 0x0500, 0x0028, 0x8100,
    0x0140, 0x0440, 0x8100, 0x8020, 0x8400, 0x8100, 0x8100, 0x8008, 0x8008, 0x0420, 0x0440, 0x0500, 0x0300,
    0x8400, 0x8040, 0x8008, 0x8100, 0x8020, 0x8008, 0x8040, 0x8040, 0x8100, 0x8008, 0x8008, 0x8020, 0x8020,
    0x8020, 0x8100, 0x8020, 0x8400, 0x8020, 0x8400, 0x8100, 0xA000, 0x8008, 0x9000, 0x8008, 0x0108};

class Bits {
public:
    explicit Bits(std::string_view block)
        : low_(number_at<std::uint64_t>(block, 0)), high_(number_at<std::uint64_t>(block, 8)) {}

    unsigned take(unsigned count) {
        const auto value = static_cast<unsigned>(low_ & ((1U << count) - 1));
        low_ = low_ >> count | high_ << 1 << (63 - count);
        high_ >>= count;
        return value;
    }

private:
    std::uint64_t low_, high_;
};

using Endpoints = std::array<std::array<unsigned, 4>, 6>;

Endpoints read_endpoints(Bits& bits, const Mode& mode) {
    Endpoints ends{};
    for (std::size_t channel = 0; channel < 4; ++channel)
        for (std::size_t end = 0; end < 2 * mode.subsets; ++end)
            ends[end][channel] = bits.take(channel < 3 ? mode.color : mode.alpha);
    const unsigned extra = mode.endpoint_p + mode.shared_p;
    for (unsigned end = 0, low_bit = 0; end < 2 * mode.subsets; ++end) {
        low_bit = mode.shared_p != 0 && end % 2 == 1 ? low_bit : bits.take(extra);
        for (std::size_t channel = 0; channel < 4; ++channel) {
            const unsigned width = (channel < 3 ? mode.color : mode.alpha) + extra;
            const unsigned value = (ends[end][channel] << extra | low_bit) << (8 - width);
            ends[end][channel] = channel == 3 && mode.alpha == 0 ? 255 : value | value >> width;
        }
    }
    return ends;
}

} // namespace

std::array<std::array<std::uint8_t, 4>, 16> decode_bc7(std::string_view block) {
    std::array<std::array<std::uint8_t, 4>, 16> texels{};
    const auto number = static_cast<unsigned>(std::countr_zero(static_cast<std::uint8_t>(block[0])));
    if (number >= modes.size())
        return texels;
    const Mode& mode = modes[number];
    Bits bits(block);
    bits.take(number + 1);
    const unsigned partition = bits.take(mode.partition), rotation = bits.take(mode.rotation),
                   selector = bits.take(mode.selector);
    const Endpoints ends = read_endpoints(bits, mode);
    const unsigned anchors = 1U | (mode.subsets == 2   ? two_anchors[partition]
                                   : mode.subsets == 3 ? three_anchors[partition]
                                                       : 0U);
    const auto read_weights = [&](unsigned width) { // Of the second endpoint, in 64ths.
        std::array<unsigned, 16> weights{};
        for (unsigned i = 0, last = (1U << width) - 1; i < 16; ++i)
            weights[i] = (bits.take(width - (anchors >> i & 1)) * 64 + last / 2) / last;
        return weights;
    };
    const std::array<unsigned, 16> first = read_weights(mode.index),
                                   second = mode.second_index != 0 ? read_weights(mode.second_index) : first;
    for (unsigned i = 0; i < 16; ++i) {
        const std::size_t subset = mode.subsets == 2   ? two_subsets[partition] >> i & 1U
                                   : mode.subsets == 3 ? three_subsets[partition] >> 2 * i & 3
                                                       : 0;
        for (std::size_t channel = 0; channel < 4; ++channel) {
            const unsigned weight = ((channel == 3) != (selector != 0) ? second : first)[i];
            texels[i][channel] = static_cast<std::uint8_t>(
                ((64 - weight) * ends[2 * subset][channel] + weight * ends[2 * subset + 1][channel] + 32) >> 6);
        }
        if (rotation != 0)
            std::swap(texels[i][rotation - 1], texels[i][3]);
    }
    return texels;
}

} // namespace tbn
