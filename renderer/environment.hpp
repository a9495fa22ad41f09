#pragma once
// The surroundings that `studio` and `chrome` reflect. No GL.

#include "meshproc/image.hpp"

#include <array>
#include <vector>

namespace tbn {

struct Environment {
    /// Equirectangular, with +Z in the middle. Each is half as large as the last, and level k is blurred for a
    /// roughness whose square is 2^k / 100.
    std::vector<FloatImage> levels;
    /// What a white surface sends back, as the coefficients of 1, x, y, z, xy, yz, zx, x² - y² and 3z² - 1 of its
    /// normal.
    std::array<vec3, 9> irradiance{};
};

/// A photographer's studio, whose main light stands toward +Z at this many degrees above the horizon.
inline constexpr float main_light_pitch = 35;
Environment studio_environment();

Environment prefiltered(const FloatImage& panorama);

} // namespace tbn
