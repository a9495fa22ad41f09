#pragma once

#include "meshproc/compare.hpp"

namespace tbn {

struct Conversion {
    Image image;
    std::size_t covered_texels = 0;
    std::size_t conflicting_texels = 0; ///< Shared by faces that need different values there.
};

struct ConvertOptions {
    bool from_object_space = false; ///< The source holds normals in the mesh's own axes; `from`'s frames are not used.
    int bits = 8;                   ///< 8 or 16.
    int padding = 16;               ///< Texels by which charts grow.
};

/// Re-encodes `source` so that `to` shades as `from` did, on the faces whose material in `from.normal_maps` uses that
/// image. The result has the source's size.
Conversion convert_normal_map(const Image& source, const ShadedMesh& from, const ShadedMesh& to,
                              const ConvertOptions& options, const Task& task = {});

} // namespace tbn
