#pragma once
// Whether an image is a normal map. Loading, dropping a file on the window and the findings all ask here.

#include "meshproc/image.hpp"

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

MapKind kind_of(const Image& image);

/// Where a normal map's file keeps its vector.
enum class StoredChannels : std::uint8_t {
    all,
    red_green,   ///< Blue is empty.
    alpha_green, ///< X is in alpha, as in DXT5nm and RXGB. Red is constant, or a copy of green.
};
StoredChannels channels_of(const Image& image);

} // namespace tbn
