#pragma once
// Whether an image is a normal map. Loading, dropping a file on the window and the findings all ask here.

#include "meshproc/image.hpp"

#include <vector>

namespace tbn {

enum class MapKind : std::uint8_t {
    tangent_space,
    object_space,
    blue_in_red,   ///< Tangent space, but those two channels are exchanged.
    blue_in_green, ///< Likewise.
    grey,
    colors,
};

/// A normal map with a fault, such as a gamma or the wrong space, still holds normals.
inline bool holds_normals(MapKind kind) {
    return kind != MapKind::grey && kind != MapKind::colors;
}

/// Texels from all over the image, leaving out the black that bakers put between UV islands.
std::vector<vec4> sample_texels(const Image& image);

MapKind kind_of(const Image& image);

} // namespace tbn
