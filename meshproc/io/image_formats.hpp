#pragma once
// The one table of image formats.

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace tbn {

struct Decoder;

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

/// Whether a glTF file may hold an image in a format.
enum class InGltf : std::uint8_t { never, by_extension, always };

struct ImageFormat {
    std::string_view title;
    std::vector<std::string_view> extensions; ///< The usual one first.
    bool (*matches)(std::string_view bytes);
    const Decoder* decoder = nullptr; ///< Null for a format that is only recognised.
    InGltf in_gltf = InGltf::never;
    std::string_view media_type{};
};

/// In the order in which their extensions are tried for an image that is not found under its own.
std::span<const ImageFormat> image_formats();

/// By the content. Null if the bytes are no known image.
const ImageFormat* image_format_of(std::string_view bytes);

/// Whether the extension, in any case, is that of a format that can be read.
bool has_image_extension(const std::filesystem::path& path);

/// "PNG, TGA, DDS, JPEG or BMP".
std::string readable_image_titles();

} // namespace tbn
