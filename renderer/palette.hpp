#pragma once
// The colours that carry meaning, in sRGB. Those that must be told apart come from Okabe and Ito's set for colour-blind
// readers, or differ in lightness too.

#include "meshproc/seams.hpp"

#include <glm/ext/vector_uint4_sized.hpp>

namespace tbn {

using Color = glm::u8vec4;

constexpr Color rgb(std::uint32_t hex, std::uint8_t alpha = 255) {
    return {hex >> 16 & 255, hex >> 8 & 255, hex & 255, alpha};
}
inline vec3 as_floats(Color color) {
    return vec3(color) / 255.0F;
}

namespace palette {

inline constexpr Color backdrop = rgb(0x1D2026);
inline constexpr Color grid = rgb(0x30343D);
inline constexpr Color wire = rgb(0x14161A, 170);
inline constexpr Color no_data = rgb(0x6B7078);
inline constexpr Color selection = rgb(0xFFFFFF);
inline constexpr Color hover = rgb(0xBFD9FF);
inline constexpr Color difference = rgb(0xFFB347);
inline constexpr Color miss = rgb(0xFF5FB0);
inline constexpr Color right_handed = rgb(0x56B4E9);
inline constexpr Color left_handed = rgb(0xE69F00);
inline constexpr Color chart_border = rgb(0xF2F2F2);
inline constexpr std::array axes{rgb(0xFF3B30), rgb(0x2FD650), rgb(0x3D7BFF)};

inline Color of(Split reason) {
    return rgb(row_of(reason).seam_color);
}

inline Color of(Severity severity) {
    constexpr std::array colors{rgb(0xFF6B4A), rgb(0xF0D042), rgb(0x56B4E9)};
    return colors[static_cast<std::size_t>(severity)];
}

/// For things that only need to differ from their neighbours: charts, smoothing groups, bones.
inline Color category(std::uint32_t number) {
    constexpr std::array colors{rgb(0x56B4E9), rgb(0xE69F00), rgb(0x009E73), rgb(0xF0E442),
                                rgb(0xCC79A7), rgb(0x2F7FC1), rgb(0xD55E00), rgb(0xA9E3D0),
                                rgb(0x8E7CD8), rgb(0xF3C9B0), rgb(0x8A9A3A)};
    return colors[number % colors.size()];
}

/// From low to high, rising in lightness. Shaders blend between the same stops.
inline constexpr std::array ramp_stops{rgb(0x2B2560), rgb(0x2F6B9E), rgb(0x2FA69A), rgb(0x9BD05A), rgb(0xFFF08A)};

inline Color ramp(float fraction) {
    const float at = (fraction > 0 ? std::min(fraction, 1.0F) : 0) * (ramp_stops.size() - 1);
    const std::size_t low = std::min(static_cast<std::size_t>(at), ramp_stops.size() - 2);
    return Color(glm::mix(vec4(ramp_stops[low]), vec4(ramp_stops[low + 1]), at - static_cast<float>(low)) + 0.5F);
}

} // namespace palette
} // namespace tbn
