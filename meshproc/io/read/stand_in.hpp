#pragma once

#include "meshproc/io/read/raw_model.hpp"

namespace tbn {

/// A tile and a ball that carry a normal map which was opened with no model. Throws `Error` if it is damaged.
RawModel read_map_alone(const std::filesystem::path& path);

} // namespace tbn
