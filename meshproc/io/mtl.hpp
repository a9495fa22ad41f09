#pragma once

#include "meshproc/io/draft.hpp"

namespace tbn {

/// The materials of an MTL file, with their names exactly as written. Throws `Error` if it cannot be read.
std::vector<DraftMaterial> read_mtl(const std::filesystem::path& path);

} // namespace tbn
