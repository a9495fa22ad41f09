#pragma once

#include "meshproc/io/image_formats.hpp"
#include "meshproc/model.hpp"

#include <string_view>

namespace tbn {

/// Any readable format of `image_formats()`. 16 bits are kept. Throws `Error`, naming `name`.
Image decode_image(std::string_view bytes, const std::string& name);
Image load_image(const ImageSource& source);

/// A Radiance HDR or OpenEXR file, whose values may pass 1. Throws `Error`.
FloatImage load_panorama(const std::filesystem::path& path);
bool has_panorama_extension(const std::filesystem::path& path);

/// Checks that an image is whole, at a small part of the cost of decoding it. Throws what `decode_image` would.
ImageHeader probe_image(std::string_view bytes, const std::string& name);

/// The image's file, or its part of the model's. Throws `Error`.
SharedBytes bytes_of(const ImageSource& source);

/// A PNG text chunk. The text is UTF-8.
struct PngText {
    std::string keyword;
    std::string text;
};

/// RGBA at the image's depth, tuned for speed.
std::string encode_png(const Image& image, std::span<const PngText> texts = {});

/// For pictures that need only look right. The image must have 8 bits.
std::string encode_jpeg(const Image& image);

/// The text under `keyword`, or nothing if the bytes are no PNG or lack it. Throws `Error` for a damaged PNG.
std::optional<std::string> read_png_text(std::string_view bytes, std::string_view keyword, const std::string& name);

} // namespace tbn
