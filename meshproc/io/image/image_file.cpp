#include "meshproc/io/image_file.hpp"

#include "meshproc/io/files.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/image/dds.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>
#include <spng.h>
#include <stb_image.h>
#include <zlib.h>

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
    if (status == SPNG_EMEM)
        throw std::bad_alloc();
    if (status != 0)
        throw damaged(name, spng_strerror(status));
}

PngContext open_png(std::string_view bytes, const std::string& name) {
    constexpr std::size_t most_metadata = std::size_t{64} << 20;
    PngContext png(spng_ctx_new(0), spng_ctx_free);
    if (!png)
        throw std::bad_alloc();
    require_png(spng_set_png_buffer(png.get(), bytes.data(), bytes.size()), name);
    spng_set_chunk_limits(png.get(), INT_MAX, most_metadata);
    return png;
}

ImageHeader read_png_header(const PngContext& png, std::string_view bytes, const std::string& name) {
    spng_ihdr header{};
    require_png(spng_get_ihdr(png.get(), &header), name);
    // Deflate packs at most 1032 to 1, so a short file cannot be the large image that it claims to be.
    const std::size_t pixels = std::size_t{header.width} * header.height;
    check_image_size(header.width, header.height, pixels * header.bit_depth / 8 <= bytes.size() * 1032, name);
    return {ivec2(header.width, header.height), header.bit_depth == 16 ? 16 : 8};
}

/// The pixels are whole if their chunks have the right checksums, and another chunk follows them.
ImageHeader probe_png(std::string_view bytes, const std::string& name) {
    const ImageHeader header = read_png_header(open_png(bytes, name), bytes, name);
    const auto big_endian = [&](std::size_t at) -> std::size_t {
        return __builtin_bswap32(number_at<std::uint32_t>(bytes, at));
    };
    bool has_pixels = false;
    for (std::size_t at = png_signature.size(); at + 8 <= bytes.size(); at += 12 + big_endian(at)) {
        const std::string_view chunk = bytes.substr(at + 4, 4 + big_endian(at));
        if (has_pixels && !chunk.starts_with("IDAT"))
            return header;
        has_pixels = chunk.starts_with("IDAT");
        if (has_pixels &&
            crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size()) != big_endian(at + 4 + chunk.size()))
            break;
    }
    throw damaged(name, "its pixels are cut short or altered");
}

Image decode_png(std::string_view bytes, const std::string& name) {
    const PngContext png = open_png(bytes, name);
    const ImageHeader header = read_png_header(png, bytes, name);
    const bool deep = header.bits == 16;
    Image image{header.size.x, header.size.y, header.bits, Array<std::uint8_t>(header.decoded_bytes())};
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

int stb_size(std::string_view bytes) {
    return static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
}

void require_stb_memory() {
    if (const char* reason = stbi_failure_reason();
        reason != nullptr && (reason == "outofmem"sv || reason == "Out of memory"sv))
        throw std::bad_alloc();
}

template <LengthTest is_whole>
ImageHeader probe_with_stb(std::string_view bytes, const std::string& name) {
    int width = 0, signed_height = 0, channels = 0;
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), stb_size(bytes), &width, &signed_height,
                              &channels) == 0)
        throw damaged(name, "its header is not valid");
    const std::int64_t height = std::abs(std::int64_t{signed_height}); // Negative in a top-down BMP.
    check_image_size(width, height, true, name);
    check_image_size(width, height, is_whole(bytes, static_cast<std::size_t>(width), static_cast<std::size_t>(height)),
                     name);
    return {ivec2(width, height)};
}

template <LengthTest is_whole>
Image decode_with_stb(std::string_view bytes, const std::string& name) {
    Image image;
    image.bytes.resize(probe_with_stb<is_whole>(bytes, name).decoded_bytes());
    int channels = 0;
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), stb_size(bytes), &image.width,
                              &image.height, &channels, 4),
        stbi_image_free);
    if (!pixels) {
        require_stb_memory();
        throw damaged(name, stbi_failure_reason());
    }
    std::memcpy(image.bytes.data(), pixels.get(), image.bytes.size());
    return image;
}

/// stb_image ignores the bit which says that rows run from right to left.
Image decode_tga(std::string_view bytes, const std::string& name) {
    constexpr int right_to_left = 0x10;
    Image image = decode_with_stb<tga_is_whole>(bytes, name);
    for (std::ptrdiff_t y = 0; y < image.height && (bytes[17] & right_to_left) != 0; ++y) {
        std::uint8_t* row = image.bytes.data() + 4 * y * image.width;
        for (std::uint8_t *left = row, *right = row + 4 * (image.width - 1); left < right; left += 4, right -= 4)
            std::swap_ranges(left, left + 4, right);
    }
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

struct Decoder {
    decltype(&probe_png) probe;
    decltype(&decode_png) decode;
};

Decoder decoder_for(std::string_view bytes, const std::string& name) {
    if (bytes.starts_with(png_signature))
        return {probe_png, decode_png};
    if (bytes.starts_with("DDS "))
        return {probe_dds, decode_dds};
    if (bytes.starts_with(jpeg_signature))
        return {probe_with_stb<jpeg_is_whole>, decode_with_stb<jpeg_is_whole>};
    if (bytes.starts_with("BM"))
        return {probe_with_stb<bmp_is_whole>, decode_with_stb<bmp_is_whole>};
    if (is_tga(bytes))
        return {probe_with_stb<tga_is_whole>, decode_tga};
    throw unreadable_format(bytes, name);
}

std::string name_for_messages(const ImageSource& source) {
    return source.name.empty() ? printable(source.path.string()) : source.name;
}

} // namespace

Image decode_image(std::string_view bytes, const std::string& name) try {
    return decoder_for(bytes, name).decode(bytes, name);
} catch (const std::bad_alloc&) {
    throw OutOfMemory(name, "there is not enough memory to decode it", "Close other programs, or scale the image down");
}

ImageHeader probe_image(std::string_view bytes, const std::string& name) {
    return decoder_for(bytes, name).probe(bytes, name);
}

SharedBytes bytes_of(const ImageSource& source) {
    if (source.embedded)
        return source.embedded;
    if (source.path.empty())
        throw Error(source.name, "the image was not found");
    const auto bytes = std::make_shared<const Array<char>>(read_file(source.path, name_for_messages(source)));
    return {bytes, view_of(*bytes)};
}

Image load_image(const ImageSource& source) {
    return decode_image(*bytes_of(source), name_for_messages(source));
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
