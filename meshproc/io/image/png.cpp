#include "meshproc/io/files.hpp"
#include "meshproc/io/image/decoders.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/parallel.hpp"

#include <libdeflate.h>
#include <spng.h>

#include <climits>
#include <deque>

namespace tbn {
namespace {

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void require_png(int status, const std::string& name) {
    if (status == SPNG_EMEM)
        throw std::bad_alloc();
    if (status != 0)
        throw damaged_image(name, spng_strerror(status));
}

constexpr std::size_t most_metadata = std::size_t{64} << 20;

PngContext open_png(std::string_view bytes, const std::string& name) {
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

/// The chunks that hold the pixels, each with its name. They are whole if their checksums are right and another chunk
/// follows.
std::vector<std::string_view> pixel_chunks(std::string_view bytes, const std::string& name) {
    const auto big_endian = [&](std::size_t at) -> std::size_t { return big_endian_at(bytes, at); };
    std::vector<std::string_view> chunks;
    for (std::size_t at = png_signature.size(); at + 8 <= bytes.size(); at += 12 + big_endian(at)) {
        const std::string_view chunk = bytes.substr(at + 4, 4 + big_endian(at));
        if (!chunk.starts_with("IDAT") && !chunks.empty())
            return chunks;
        if (!chunk.starts_with("IDAT"))
            continue;
        if (libdeflate_crc32(0, chunk.data(), chunk.size()) != big_endian(at + 4 + chunk.size()))
            break;
        chunks.push_back(chunk);
    }
    throw damaged_image(name, "its pixels are cut short or altered");
}

ImageHeader probe_png(std::string_view bytes, const std::string& name) {
    const ImageHeader header = read_png_header(open_png(bytes, name), bytes, name);
    pixel_chunks(bytes, name);
    return header;
}

std::string big_endian_bytes(std::size_t number) {
    return {char(number >> 24), char(number >> 16), char(number >> 8), char(number)};
}

/// The rows, still filtered.
Array<char> inflate_rows(std::span<const std::string_view> chunks, const spng_ihdr& header, const std::string& name) {
    Array<char> packed;
    for (const std::string_view chunk : chunks)
        packed.insert(packed.end(), chunk.begin() + 4, chunk.end());
    constexpr std::array<std::size_t, 7> channels{1, 0, 3, 1, 2, 0, 4}; // By the colour type.
    // Interlacing makes up to twice as many rows, each with a filter byte and a part of a byte.
    Array<char> rows((header.width * channels.at(header.color_type) * header.bit_depth / 8 + 4) * (header.height + 8));
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater)
        throw std::bad_alloc();
    std::size_t size = 0;
    if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), rows.data(), rows.size(), &size) !=
        LIBDEFLATE_SUCCESS)
        throw damaged_image(name, "its pixels do not inflate");
    rows.resize(size);
    return rows;
}

/// libdeflate inflates three times as fast as the zlib in libspng, which is therefore given the rows in blocks that are
/// stored as they are.
Image decode_png(std::string_view bytes, const std::string& name) {
    const PngContext original = open_png(bytes, name);
    const ImageHeader header = read_png_header(original, bytes, name);
    spng_ihdr layout{};
    spng_get_ihdr(original.get(), &layout);
    const std::vector<std::string_view> chunks = pixel_chunks(bytes, name);
    const Array<char> rows = inflate_rows(chunks, layout, name);

    constexpr std::size_t block = 65'535;
    std::deque<std::string> headings;
    std::deque<std::string_view> pieces{bytes.substr(0, std::size_t(chunks[0].data() - 4 - bytes.data()))};
    for (std::size_t at = 0; at < rows.size(); at += block) {
        const std::size_t size = std::min(block, rows.size() - at);
        const std::string start = std::string(at == 0 ? "\x78\x01" : "") +
                                  std::string{'\0', char(size), char(size >> 8), char(~size), char(~size >> 8)};
        pieces.insert(pieces.end(), {headings.emplace_back(big_endian_bytes(start.size() + size) + "IDAT" + start),
                                     view_of(rows).substr(at, size), "sum!"});
    }
    pieces.emplace_back("\0\0\0\0IENDsum!", 12);
    const auto read = [](spng_ctx*, void* from, void* into, std::size_t wanted) {
        auto& rest = *static_cast<std::deque<std::string_view>*>(from);
        for (std::size_t done = 0; done < wanted;) {
            if (rest.empty())
                return int{SPNG_IO_EOF};
            const std::size_t count = rest[0].copy(static_cast<char*>(into) + done, wanted - done);
            done += count;
            count == rest[0].size() ? rest.pop_front() : rest[0].remove_prefix(count);
        }
        return 0;
    };
    const PngContext png(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32), spng_ctx_free);
    require_png(png ? spng_set_png_stream(png.get(), read, &pieces) : SPNG_EMEM, name);
    spng_set_crc_action(png.get(), SPNG_CRC_USE, SPNG_CRC_DISCARD);
    spng_set_chunk_limits(png.get(), INT_MAX, most_metadata);
    Image image{header.size.x, header.size.y, header.bits, Array<std::uint8_t>(header.decoded_bytes())};
    require_png(spng_decode_image(png.get(), image.bytes.data(), image.bytes.size(),
                                  header.bits == 16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS),
                name);
    return image;
}

void append_chunk(std::string& png, std::string_view kind, std::string_view data) {
    png.append(big_endian_bytes(data.size())).append(kind).append(data);
    png += big_endian_bytes(libdeflate_crc32(libdeflate_crc32(0, kind.data(), kind.size()), data.data(), data.size()));
}

/// Each row as its difference from the one above, after the byte that says so. PNG is big-endian.
Array<std::uint8_t> filtered_rows(const Image& image) {
    const std::size_t length = image.bytes.size() / std::size_t(image.height);
    Array<std::uint8_t> rows(image.bytes.size() + std::size_t(image.height));
    const Array<std::uint8_t> zeros(length, 0);
    const auto filter = [&, length](Index y) {
        const std::uint8_t *own = &image.bytes[y * length], *above = y > 0 ? own - length : zeros.data();
        std::uint8_t* out = &rows[y * (length + 1)];
        *out++ = SPNG_FILTER_UP;
        std::transform(own, own + length, above, out, std::minus<std::uint8_t>());
        for (std::size_t i = 0; i < (image.bits == 16 ? length : 0); i += 2)
            std::swap(out[i], out[i + 1]);
    };
    for_each_index(Index(image.height), {}, filter, 64);
    return rows;
}

} // namespace

const Decoder png_decoder{probe_png, decode_png};

std::string encode_png(const Image& image, std::span<const PngText> texts) {
    std::string png(png_signature);
    append_chunk(png, "IHDR",
                 big_endian_bytes(std::size_t(image.width)) + big_endian_bytes(std::size_t(image.height)) +
                     std::string{char(image.bits), SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, 0, 0, 0});
    for (const PngText& text : texts) // The zeros end the keyword, and say that it is neither packed nor translated.
        append_chunk(png, "iTXt", text.keyword + std::string(5, '\0') + text.text);
    const Array<std::uint8_t> rows = filtered_rows(image);
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!deflater)
        throw std::bad_alloc();
    Array<char> packed(libdeflate_zlib_compress_bound(deflater.get(), rows.size()));
    packed.resize(libdeflate_zlib_compress(deflater.get(), rows.data(), rows.size(), packed.data(), packed.size()));
    constexpr std::size_t longest_chunk = 1 << 20;
    png.reserve(png.size() + packed.size() + packed.size() / 1024 + 32);
    for (std::size_t at = 0; at < packed.size(); at += longest_chunk)
        append_chunk(png, "IDAT", view_of(packed).substr(at, longest_chunk));
    append_chunk(png, "IEND", "");
    return png;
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
