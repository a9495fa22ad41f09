#pragma once

#include "meshproc/image.hpp"

namespace tbn {

/// Blends away the stair steps along sharp edges of an 8-bit image whose colours are premultiplied by alpha. On
/// software GL, multisampling would more than double the time of a whole picture.
void smooth_edges(Image& image);

} // namespace tbn
