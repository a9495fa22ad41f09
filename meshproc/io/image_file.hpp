#pragma once

#include "meshproc/model.hpp"

#include <string_view>

namespace tbn {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";
inline constexpr std::string_view jpeg_signature = "\xFF\xD8\xFF";

/// PNG (16 bits kept), JPEG, TGA, BMP or DDS. Throws `Error`, naming `name`.
Image decode_image(std::string_view bytes, const std::string& name);
Image load_image(const ImageSource& source);
struct ImageHeader {
    ivec2 size{};
    int bits = 8;

    std::size_t decoded_bytes() const {
        return static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y * bits / 2);
    }
};

/// Checks that an image is whole, at a small part of the cost of decoding it. Throws what `decode_image` would.
ImageHeader probe_image(std::string_view bytes, const std::string& name);

/// The image's file, or its part of the model's. Throws `Error`.
SharedBytes bytes_of(const ImageSource& source);

bool has_image_extension(const std::filesystem::path& path);

/// A PNG text chunk. The text is UTF-8.
struct PngText {
    std::string keyword;
    std::string text;
};

/// RGBA at the image's depth, tuned for speed.
std::string encode_png(const Image& image, std::span<const PngText> texts = {});

/// The text under `keyword`, or nothing if the bytes are no PNG or lack it. Throws `Error` for a damaged PNG.
std::optional<std::string> read_png_text(std::string_view bytes, std::string_view keyword, const std::string& name);

} // namespace tbn
