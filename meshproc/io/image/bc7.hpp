#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tbn {

/// The 4 x 4 RGBA texels of a block of 16 bytes, row by row.
std::array<std::array<std::uint8_t, 4>, 16> decode_bc7(std::string_view block);

} // namespace tbn
