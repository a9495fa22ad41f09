#pragma once

#include "meshproc/error.hpp"
#include "meshproc/image.hpp"
#include "meshproc/io/image_file.hpp"

#include <string_view>

namespace tbn {

/// The largest level of an uncompressed, BC1, BC2, BC3, BC4 or BC5 image. BC5 gets its Z in blue. Throws `Error`.
Image decode_dds(std::string_view bytes, const std::string& name);

/// Throws the same, and decodes nothing.
ImageHeader probe_dds(std::string_view bytes, const std::string& name);

/// Throws `Error` unless the size is within the limit and the file is long enough for it.
void check_image_size(std::int64_t width, std::int64_t height, bool data_suffices, const std::string& name);

} // namespace tbn
