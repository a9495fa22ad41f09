#pragma once
// What each image format's file provides, and what those files share.

#include "meshproc/error.hpp"
#include "meshproc/image.hpp"

#include <fmt/core.h>

namespace tbn {

/// Both throw `Error`, naming `name`.
struct Decoder {
    ImageHeader (*probe)(std::string_view bytes, const std::string& name);
    Image (*decode)(std::string_view bytes, const std::string& name);
};

extern const Decoder png_decoder, jpeg_decoder, bmp_decoder, tga_decoder, dds_decoder, psd_decoder, webp_decoder,
    tiff_decoder, exr_decoder;

FloatImage decode_hdr_floats(std::string_view bytes, const std::string& name);
FloatImage decode_exr_floats(std::string_view bytes, const std::string& name);

inline Error damaged_image(const std::string& name, const char* reason) {
    return {name, fmt::format("the image is damaged ({})", reason ? reason : "unknown cause"), "Save or copy it again"};
}

/// Throws `Error` unless the size is within the limit and the file is long enough for it.
inline void check_image_size(std::int64_t width, std::int64_t height, bool data_suffices, const std::string& name) {
    if (width > limits::image_side || height > limits::image_side)
        throw Error(
            name,
            fmt::format("{} x {} is over the limit of {} pixels an image side", width, height, limits::image_side),
            "Scale the image down");
    if (width <= 0 || height <= 0 || !data_suffices)
        throw Error(name, "the image is cut short or damaged", "Save or copy it again");
}

} // namespace tbn
