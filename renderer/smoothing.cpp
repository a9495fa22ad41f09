// Morphological antialiasing, after Alexander Reshetov's paper of that name (2009).

#include "renderer/smoothing.hpp"

#include "meshproc/parallel.hpp"

#include <cstring>

namespace tbn {
namespace {

constexpr int least_contrast = 28; // Of 255, in any channel.

/// For each pixel, whether it differs sharply from the one `step` pixels on. Those with no such neighbour do not.
Array<std::uint8_t> find_contrasts(const Image& image, Index step) {
    const auto width = static_cast<Index>(image.width);
    Array<std::uint8_t> differs(image.bytes.size() / 4);
    std::ranges::fill(differs, 0);
    for_blocks(
        count_of(differs) - step, {},
        [&](Index begin, Index end) {
            constexpr Index most = 1024;
            std::array<std::uint8_t, 4 * most> sharp{};
            for (Index count = 0; begin < end; begin += count) {
                count = std::min(most, end - begin);
                const std::uint8_t* here = &image.bytes[std::size_t{4} * begin];
                const std::uint8_t* there = here + std::size_t{4} * step;
                for (std::size_t i = 0; i < 4 * count; ++i)
                    sharp[i] = static_cast<std::uint8_t>(std::max(here[i], there[i]) - std::min(here[i], there[i])) >
                               least_contrast;
                std::uint8_t* out = &differs[begin];
                for (std::size_t i = 0; i < count; ++i) {
                    std::uint32_t channels = 0;
                    std::memcpy(&channels, &sharp[4 * i], sizeof channels);
                    out[i] = channels != 0;
                }
            }
        },
        1 << 18);
    for (Index last = width - 1; step == 1 && last < count_of(differs); last += width)
        differs[last] = 0;
    return differs;
}

void blend_toward(Image& image, Index pixel, Index other, float share) {
    std::uint8_t* own = &image.bytes[std::size_t{4} * pixel];
    const std::uint8_t* theirs = &image.bytes[std::size_t{4} * other];
    for (int i = 0; i < 4; ++i)
        own[i] = static_cast<std::uint8_t>(std::lround(glm::mix<float>(own[i], theirs[i], share)));
}

/// Treats each run of an edge as a stair of a slanted line, which passes through the middle of the run and of any step
/// at its ends. The run goes on by `along` pixels, and parts each pixel from the one `across` pixels on.
void smooth_runs(Image& image, const Array<std::uint8_t>& edge, const Array<std::uint8_t>& step, Index along,
                 Index across) {
    const Index count = count_of(edge);
    // 1 if the edge steps toward the near side after this pixel, -1 if toward the far side.
    const auto turn = [&](Index pixel) { return static_cast<float>(step[pixel] - step[pixel + across]); };
    for (auto found = edge.begin(); (found = std::find(found, edge.end(), 1)) != edge.end(); ++found) {
        const auto first = static_cast<Index>(found - edge.begin());
        if (first >= along && edge[first - along] != 0)
            continue;
        Index length = 1;
        while (first + length * along < count && edge[first + length * along] != 0)
            ++length;
        const float start = first >= along ? turn(first - along) : 0;
        const float end = turn(first + (length - 1) * along);
        for (Index i = 0; i < length; ++i) {
            const float place = (static_cast<float>(i) + 0.5F) / static_cast<float>(length);
            const float share = length == 1    ? (start != end ? 0.125F * (start != 0 ? start : end) : 0)
                                : place < 0.5F ? start * (0.5F - place)
                                               : end * (place - 0.5F);
            const Index pixel = first + i * along;
            if (share > 0)
                blend_toward(image, pixel, pixel + across, share);
            else if (share < 0)
                blend_toward(image, pixel + across, pixel, -share);
        }
    }
}

} // namespace

void smooth_edges(Image& image) {
    const auto width = static_cast<Index>(image.width);
    const Array<std::uint8_t> from_right = find_contrasts(image, 1);
    const Array<std::uint8_t> from_below = find_contrasts(image, width);
    smooth_runs(image, from_below, from_right, 1, width);
    smooth_runs(image, from_right, from_below, width, 1);
}

} // namespace tbn
