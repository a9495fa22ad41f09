#pragma once
// The eight ways in which red and green can hold X and Y.

#include "meshproc/shading.hpp"

#include <numeric>

namespace tbn {

/// What must be done to a map's red and green to get X along U and Y along V.
struct Reading {
    bool swapped = false;
    Green green = Green::up;
    bool red_flipped = false;

    std::size_t number() const {
        return (red_flipped ? 4U : 0U) + (swapped ? 2U : 0U) + (green == Green::down ? 1U : 0U);
    }
    Decoding decoding() const {
        return {.green = green,
                .fault = swapped ? (red_flipped ? Fault::turn : Fault::swap_rg)
                                 : (red_flipped ? Fault::flip_red : Fault::none)};
    }
    vec2 operator()(vec2 stored) const { return decode_texel(vec3(stored / 2.0F + 0.5F, 1), decoding()); }
    /// Half a turn makes bumps into dents, which seams and curl cannot see.
    Reading opposite() const { return {swapped, green == Green::up ? Green::down : Green::up, !red_flipped}; }
    /// The one of `readings` that stands for this and its opposite.
    Reading with_red_unflipped() const { return red_flipped ? opposite() : *this; }
    bool operator==(const Reading&) const = default;
};

inline constexpr std::array<Reading, 8> all_readings{{{false, Green::up},
                                                      {false, Green::down},
                                                      {true, Green::up},
                                                      {true, Green::down},
                                                      {false, Green::up, true},
                                                      {false, Green::down, true},
                                                      {true, Green::up, true},
                                                      {true, Green::down, true}}};
/// Those that seams and curl can tell apart.
inline constexpr std::array readings{all_readings[0], all_readings[1], all_readings[2], all_readings[3]};

inline Reading reading_of(const Decoding& decoding) {
    return {swaps_channels(decoding.fault), decoding.green, flips_red(decoding.fault)};
}

/// For each of `all_readings`, how many faces or edges it suits.
struct Votes {
    std::array<float, all_readings.size()> counts{};
    float voters = 0;

    Reading favourite() const { return all_readings[std::size_t(std::ranges::max_element(counts) - counts.begin())]; }

    /// Whether a reading clearly beats the one that is half a turn from it.
    bool prefers_to_opposite(Reading reading) const {
        constexpr float least_odds = 2.5F, least_deviations = 3, least_share = 0.1F;
        const float pro = counts[reading.number()], contra = counts[reading.opposite().number()];
        return pro > least_odds * contra && pro >= least_share * voters &&
               pro - contra >= least_deviations * std::sqrt(pro + contra);
    }

    /// The reading that at least this share of the voters chose, if it leads by more than luck.
    std::optional<Reading> winner(float least_share) const {
        constexpr float least_odds = 1.5F, least_deviations = 3; // Against the runner-up.
        auto sorted = counts;
        std::ranges::sort(sorted, std::greater());
        const float first = sorted[0], second = sorted[1];
        if (first == 0 || first < least_share * voters || first < least_odds * second ||
            first - second < least_deviations * std::sqrt(first + second))
            return {};
        return favourite();
    }
};

} // namespace tbn
