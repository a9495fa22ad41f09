#include "meshproc/io/image_file.hpp"

#include "meshproc/io/dds.hpp"
#include "meshproc/io/files.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/text.hpp"

#include <fmt/core.h>
#include <spng.h>
#include <stb_image.h>

#include <algorithm>
#include <climits>

namespace tbn {
namespace {
using namespace std::string_view_literals;

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

Error damaged(const std::string& name, const char* reason) {
    return {name, fmt::format("the image is damaged ({})", reason ? reason : "unknown cause"), "Save or copy it again"};
}

void require_png(int status, const std::string& name) {
    if (status != 0)
        throw damaged(name, spng_strerror(status));
}

PngContext open_png(std::string_view bytes, const std::string& name) {
    constexpr std::size_t most_metadata = std::size_t{64} << 20;
    PngContext png(spng_ctx_new(0), spng_ctx_free);
    require_png(spng_set_png_buffer(png.get(), bytes.data(), bytes.size()), name);
    spng_set_chunk_limits(png.get(), INT_MAX, most_metadata);
    return png;
}

Image decode_png(std::string_view bytes, const std::string& name) {
    const PngContext png = open_png(bytes, name);
    spng_ihdr header{};
    require_png(spng_get_ihdr(png.get(), &header), name);
    // Deflate packs at most 1032 to 1, so a short file cannot be the large image that it claims to be.
    const std::size_t pixels = std::size_t{header.width} * header.height;
    check_image_size(header.width, header.height, pixels * header.bit_depth / 8 <= bytes.size() * 1032, name);
    const bool deep = header.bit_depth == 16;
    Image image{static_cast<int>(header.width), static_cast<int>(header.height), deep ? 16 : 8,
                Array<std::uint8_t>(pixels * (deep ? 8 : 4))};
    require_png(spng_decode_image(png.get(), image.bytes.data(), image.bytes.size(),
                                  deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS),
                name);
    return image;
}

// stb_image makes up what a short file lacks, so each of its formats has a test of whether the pixels are all there.
using LengthTest = bool (*)(std::string_view bytes, std::size_t width, std::size_t height);

bool jpeg_is_whole(std::string_view bytes, std::size_t width, std::size_t height) {
    const std::size_t last_scan = bytes.rfind("\xFF\xDA");
    // Each block of 8 x 8 pixels takes a bit at the least.
    return bytes.find("\xFF\xD9", last_scan) != std::string_view::npos && width * height / 512 <= bytes.size();
}

bool bmp_is_whole(std::string_view bytes, std::size_t width, std::size_t height) {
    const bool old_header = number_at<std::uint32_t>(bytes, 14) == 12;
    const std::size_t row_bits = width * number_at<std::uint16_t>(bytes, old_header ? 24 : 28);
    const std::size_t start = number_at<std::uint32_t>(bytes, 10);
    return row_bits > 0 && start + (row_bits + 31) / 32 * 4 * (height - 1) + (row_bits + 7) / 8 <= bytes.size();
}

bool tga_is_whole(std::string_view bytes, std::size_t width, std::size_t height) {
    const auto byte = [&](std::size_t offset) -> std::size_t { return number_at<std::uint8_t>(bytes, offset); };
    const std::size_t pixel_bytes = (byte(16) + 7) / 8;
    std::size_t end = 18 + byte(0) + byte(1) * number_at<std::uint16_t>(bytes, 5) * ((byte(7) + 7) / 8);
    if (byte(2) < 8)
        return end + width * height * pixel_bytes <= bytes.size();
    for (std::size_t pixels = 0; pixels < width * height && end <= bytes.size();) {
        const std::size_t run = byte(end) % 128 + 1;
        pixels += run;
        end += 1 + (byte(end) >= 128 ? 1 : run) * pixel_bytes;
    }
    return end <= bytes.size();
}

/// TGA has no signature, only a header with few valid values.
bool is_tga(std::string_view bytes) {
    return bytes.size() >= 18 && (bytes[1] == 0 || bytes[1] == 1) && "\1\2\3\11\12\13"sv.find(bytes[2]) < 6;
}

Image decode_with_stb(std::string_view bytes, const std::string& name, LengthTest is_whole) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
    Image image;
    int channels = 0;
    if (stbi_info_from_memory(data, size, &image.width, &image.height, &channels) == 0)
        throw damaged(name, "its header is not valid");
    const std::int64_t height = std::abs(std::int64_t{image.height}); // Negative in a top-down BMP.
    check_image_size(image.width, height, true, name);
    check_image_size(image.width, height,
                     is_whole(bytes, static_cast<std::size_t>(image.width), static_cast<std::size_t>(height)), name);
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(data, size, &image.width, &image.height, &channels, 4), stbi_image_free);
    if (!pixels)
        throw damaged(name, stbi_failure_reason());
    image.bytes.resize(static_cast<std::size_t>(image.width * height * 4));
    std::memcpy(image.bytes.data(), pixels.get(), image.bytes.size());
    return image;
}

Error unreadable_format(std::string_view bytes, const std::string& name) {
    using Signature = std::pair<std::string_view, std::string_view>;
    constexpr std::array known{Signature{"\x76\x2F\x31\x01", "OpenEXR"},
                               Signature{"\xABKTX 20", "KTX2"},
                               Signature{"\xABKTX 11", "KTX"},
                               Signature{"8BPS", "Photoshop"},
                               Signature{"II*", "TIFF"},
                               Signature{"MM\0*"sv, "TIFF"},
                               Signature{"GIF8", "GIF"},
                               Signature{"RIFF", "WebP"},
                               Signature{"#?R", "Radiance HDR"}};
    const auto* found = std::ranges::find_if(known, [&](const Signature& s) { return bytes.starts_with(s.first); });
    return {name,
            found == known.end() ? "this is not an image" : fmt::format("{} images cannot be read", found->second),
            "Save it as PNG, JPEG, TGA, BMP or DDS"};
}

} // namespace

Image decode_image(std::string_view bytes, const std::string& name) try {
    if (bytes.starts_with(png_signature))
        return decode_png(bytes, name);
    if (bytes.starts_with("DDS "))
        return decode_dds(bytes, name);
    if (bytes.starts_with(jpeg_signature))
        return decode_with_stb(bytes, name, jpeg_is_whole);
    if (bytes.starts_with("BM"))
        return decode_with_stb(bytes, name, bmp_is_whole);
    if (is_tga(bytes))
        return decode_with_stb(bytes, name, tga_is_whole);
    throw unreadable_format(bytes, name);
} catch (const std::bad_alloc&) {
    throw Error(name, "there is not enough memory to decode it", "Scale the image down");
}

Image load_image(const ImageSource& source) {
    if (source.embedded)
        return decode_image(*source.embedded, source.name);
    if (source.path.empty())
        throw Error(source.name, "the image was not found");
    const std::string name = source.name.empty() ? printable(source.path.string()) : source.name;
    return decode_image(view_of(read_file(source.path, name)), name);
}

bool has_image_extension(const std::filesystem::path& path) {
    return std::ranges::find(image_extensions, extension_of(path)) != image_extensions.end();
}

std::string encode_png(const Image& image, std::span<const PngText> texts) {
    const auto require = [](int status) {
        if (status != 0)
            throw Error({}, fmt::format("the picture cannot be encoded as PNG ({})", spng_strerror(status)));
    };
    std::string bytes;
    const auto append = [](spng_ctx*, void* out, void* data, std::size_t size) noexcept {
        try {
            static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
        } catch (const std::bad_alloc&) {
            return int{SPNG_IO_ERROR};
        }
        return 0;
    };
    const PngContext png(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    require(spng_set_png_stream(png.get(), append, &bytes));
    spng_set_option(png.get(), SPNG_IMG_COMPRESSION_LEVEL, 1);
    spng_set_option(png.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
    spng_ihdr header{};
    header.width = static_cast<std::uint32_t>(image.width);
    header.height = static_cast<std::uint32_t>(image.height);
    header.bit_depth = static_cast<std::uint8_t>(image.bits);
    header.color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
    require(spng_set_ihdr(png.get(), &header));

    std::vector<spng_text> chunks(texts.size());
    char empty = '\0';
    for (std::size_t i = 0; i < texts.size(); ++i) {
        texts[i].keyword.copy(chunks[i].keyword, sizeof chunks[i].keyword - 1);
        chunks[i].type = SPNG_ITXT;
        chunks[i].length = texts[i].text.size();
        chunks[i].text = const_cast<char*>(texts[i].text.c_str());
        chunks[i].language_tag = chunks[i].translated_keyword = &empty;
    }
    if (!chunks.empty())
        require(spng_set_text(png.get(), chunks.data(), count_of(chunks)));
    require(spng_encode_image(png.get(), image.bytes.data(), image.bytes.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
    return bytes;
}

std::optional<std::string> read_png_text(std::string_view bytes, std::string_view keyword, const std::string& name) {
    if (!bytes.starts_with(png_signature))
        return {};
    const PngContext png = open_png(bytes, name);
    std::uint32_t count = 0;
    const int status = spng_get_text(png.get(), nullptr, &count);
    if (status == SPNG_ECHUNKAVAIL)
        return {};
    require_png(status, name);
    std::vector<spng_text> chunks(count);
    require_png(spng_get_text(png.get(), chunks.data(), &count), name);
    for (const spng_text& chunk : chunks)
        if (keyword == chunk.keyword && chunk.text)
            return chunk.text;
    return {};
}

} // namespace tbn
