#pragma once
// The turns and mirrors that only exchange and negate axes, which is how tools disagree on directions.

#include "meshproc/geometry.hpp"

#include <span>
#include <string>

namespace tbn {

/// All 48, starting with no change.
std::span<const mat3> axis_changes();

/// "a mirror along Z, from (x, y, z) to (x, y, -z)".
std::string describe_axis_change(const mat3& change);

} // namespace tbn
