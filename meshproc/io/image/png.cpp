#include "meshproc/io/files.hpp"
#include "meshproc/io/image/decoders.hpp"
#include "meshproc/io/image_file.hpp"

#include <fmt/core.h>
#include <spng.h>
#include <zlib.h>

#include <climits>

namespace tbn {
namespace {

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void require_png(int status, const std::string& name) {
    if (status == SPNG_EMEM)
        throw std::bad_alloc();
    if (status != 0)
        throw damaged_image(name, spng_strerror(status));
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
    const auto big_endian = [&](std::size_t at) -> std::size_t { return big_endian_at(bytes, at); };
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
    throw damaged_image(name, "its pixels are cut short or altered");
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

} // namespace

const Decoder png_decoder{probe_png, decode_png};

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
