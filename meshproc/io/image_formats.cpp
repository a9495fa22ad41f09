#include "meshproc/io/image_formats.hpp"

#include "meshproc/io/files.hpp"
#include "meshproc/io/image/decoders.hpp"
#include "meshproc/text.hpp"

#include <algorithm>

namespace tbn {
namespace {
using namespace std::string_view_literals;
using Bytes = std::string_view;

bool has_at(Bytes bytes, std::size_t at, Bytes mark) {
    return bytes.size() > at && bytes.substr(at).starts_with(mark);
}

/// TGA has no signature, only a header with few valid values.
bool is_tga(Bytes bytes) {
    return bytes.size() >= 18 && (bytes[1] == 0 || bytes[1] == 1) && "\1\2\3\11\12\13"sv.find(bytes[2]) < 6;
}

} // namespace

std::span<const ImageFormat> image_formats() {
    using enum InGltf;
    static const std::vector<ImageFormat> formats{
        {"PNG", {".png"}, [](Bytes b) { return b.starts_with(png_signature); }, &png_decoder, always, "image/png"},
        {"TGA", {".tga"}, is_tga, &tga_decoder},
        {"DDS",
         {".dds"},
         [](Bytes b) { return b.starts_with("DDS "); },
         &dds_decoder,
         by_extension,
         "image/vnd-ms.dds"},
        {"JPEG",
         {".jpg", ".jpeg"},
         [](Bytes b) { return b.starts_with("\xFF\xD8\xFF"); },
         &jpeg_decoder,
         always,
         "image/jpeg"},
        {"BMP", {".bmp"}, [](Bytes b) { return b.starts_with("BM"); }, &bmp_decoder},
        {"WebP", {".webp"}, [](Bytes b) { return has_at(b, 8, "WEBP"); }, &webp_decoder, by_extension, "image/webp"},
        {"TIFF",
         {".tif", ".tiff"},
         [](Bytes b) { return b.starts_with("II*") || b.starts_with("MM\0*"sv); },
         &tiff_decoder},
        {"OpenEXR", {".exr"}, [](Bytes b) { return b.starts_with("\x76\x2F\x31\x01"); }, &exr_decoder},
        {"PSD", {".psd"}, [](Bytes b) { return b.starts_with("8BPS"); }, &psd_decoder},
        {"Radiance HDR", {".hdr"}, [](Bytes b) { return b.starts_with("#?R"); }},
        {"KTX2 (Basis Universal)",
         {".ktx2"},
         [](Bytes b) { return b.starts_with("\xABKTX 20"); },
         nullptr,
         by_extension,
         "image/ktx2"},
        {"KTX", {".ktx"}, [](Bytes b) { return b.starts_with("\xABKTX 11"); }},
        {"AVIF", {".avif"}, [](Bytes b) { return has_at(b, 4, "ftypavif"); }, nullptr, by_extension, "image/avif"},
        {"GIF", {".gif"}, [](Bytes b) { return b.starts_with("GIF8"); }},
    };
    return formats;
}

const ImageFormat* image_format_of(Bytes bytes) {
    const auto found =
        std::ranges::find_if(image_formats(), [&](const ImageFormat& format) { return format.matches(bytes); });
    return found == image_formats().end() ? nullptr : &*found;
}

bool has_image_extension(const std::filesystem::path& path) {
    return std::ranges::any_of(image_formats(), [extension = extension_of(path)](const ImageFormat& format) {
        return format.decoder != nullptr && std::ranges::count(format.extensions, extension) > 0;
    });
}

std::string readable_image_titles() {
    std::vector<std::string> titles;
    for (const ImageFormat& format : image_formats())
        if (format.decoder != nullptr)
            titles.emplace_back(format.title);
    return listed_with("or", titles);
}

} // namespace tbn
