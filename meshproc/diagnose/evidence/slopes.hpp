#pragma once
// What an image's own slopes say, with no help from the shape of the mesh.

#include "meshproc/diagnose/evidence/reading.hpp"

namespace tbn {

/// One value for each texel, with the top row first.
template <class T>
struct Grid {
    ivec2 size{0};
    Array<T> values;

    explicit Grid(ivec2 its_size = ivec2(0), T fill = {})
        : size(its_size), values(std::size_t(size.x) * std::size_t(size.y), fill) {}
    T& at(int x, int y) { return values[std::size_t(y) * std::size_t(size.x) + std::size_t(x)]; }
    const T& at(int x, int y) const { return values[std::size_t(y) * std::size_t(size.x) + std::size_t(x)]; }
};

/// 1 for each texel that these faces cover. A map that is used as a tile is covered whole.
Grid<std::uint8_t> coverage_of(const Attribute<vec2>& uvs, std::span<const Index> faces, ivec2 size);

inline constexpr int curl_levels = 4;

/// The slopes of a real surface have no curl. Blocks of 8 x 8 texels vote for the reading under which that is so, at
/// full size and at three halvings.
struct CurlVotes {
    std::array<std::array<float, readings.size()>, curl_levels> of_level{};
    /// Red changes more along X than along Y, and green the other way, unless they are swapped. This shows on straight
    /// grooves and grain too, where the curl is zero under any reading. Blocks for which it holds, and for which the
    /// opposite does.
    std::array<float, 2> of_order{};

    float total(Reading reading) const;
    std::optional<Reading> winner() const;
    /// The order of the channels is clear, and both directions of green have a good part of the votes.
    bool is_mixed() const;
    /// Of the two directions of green.
    Reading majority(bool swapped) const;
    /// The reading that nearly all blocks vote for, however few they are.
    std::optional<Reading> unanimous() const;
    /// Whether red and green are swapped, if that is clear.
    std::optional<bool> is_swapped() const;
};

CurlVotes vote_on_curl(const Image& image, const Grid<std::uint8_t>& covered, const Task& task);

/// Lossy formats work in blocks of 4 or 8 texels, and leave steps between them.
struct Blockiness {
    float step_degrees = 0; ///< By how much more the normal turns between two blocks than within one, on average.
    float ratio = 1;        ///< Of the two.
    float length_error = 0; ///< The mean difference of a vector's length from 1.
};
Blockiness measure_blocks(const Image& image, const Grid<std::uint8_t>& covered);

} // namespace tbn
