// TIFF, WebP and OpenEXR, each through its own library.

#include "meshproc/io/files.hpp"
#include "meshproc/io/image/decoders.hpp"
#include "meshproc/text.hpp"

#include <tiffio.h>
#include <tinyexr.h>
#include <webp/decode.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace tbn {
namespace {

const std::uint8_t* data_of(std::string_view bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

/// No honest file packs its texels more tightly than this many to a byte.
bool could_hold(std::string_view bytes, std::int64_t width, std::int64_t height, std::int64_t best_ratio) {
    return width * height <= best_ratio * std::ssize(bytes);
}

ImageHeader probe_webp(std::string_view bytes, const std::string& name) {
    ivec2 size(0);
    const bool is_whole = WebPGetInfo(data_of(bytes), bytes.size(), &size.x, &size.y) != 0 &&
                          bytes.size() >= std::size_t{8} + number_at<std::uint32_t>(bytes, 4);
    check_image_size(size.x, size.y, is_whole, name);
    return {size};
}

Image decode_webp(std::string_view bytes, const std::string& name) {
    const ImageHeader header = probe_webp(bytes, name);
    Image image{header.size.x, header.size.y, 8, Array<std::uint8_t>(header.decoded_bytes())};
    if (WebPDecodeRGBAInto(data_of(bytes), bytes.size(), image.bytes.data(), image.bytes.size(), 4 * image.width) ==
        nullptr)
        throw damaged_image(name, "its pixels do not decode");
    return image;
}

/// A TIFF file in memory.
class Tiff {
public:
    Tiff(std::string_view bytes, const std::string& name) : bytes_(bytes) {
        TIFFSetErrorHandler(nullptr);
        TIFFSetWarningHandler(nullptr);
        const auto read = [](thandle_t self, void* out, tmsize_t wanted) {
            Tiff& tiff = *static_cast<Tiff*>(self);
            const std::size_t count = tiff.bytes_.substr(std::min(tiff.at_, tiff.bytes_.size()))
                                          .copy(static_cast<char*>(out), std::size_t(wanted));
            tiff.at_ += count;
            return tmsize_t(count);
        };
        const auto seek = [](thandle_t self, toff_t offset, int from) -> toff_t {
            Tiff& tiff = *static_cast<Tiff*>(self);
            return tiff.at_ = offset + (from == SEEK_CUR ? tiff.at_ : from == SEEK_END ? tiff.bytes_.size() : 0);
        };
        file_.reset(TIFFClientOpen(
            "image", "rm", this, read, read, seek, [](thandle_t) { return 0; },
            [](thandle_t self) -> toff_t { return static_cast<Tiff*>(self)->bytes_.size(); }, nullptr, nullptr));
        if (!file_)
            throw damaged_image(name, "its header is not valid");
        const std::int64_t width = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                           height = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
        check_image_size(width, height, true, name);
        const std::uint32_t last = (TIFFIsTiled(*this) != 0 ? TIFFNumberOfTiles(*this) : TIFFNumberOfStrips(*this)) - 1;
        check_image_size(width, height,
                         could_hold(bytes, width, height, 4096) &&
                             TIFFGetStrileOffset(*this, last) + TIFFGetStrileByteCount(*this, last) <= bytes.size(),
                         name);
        header = {ivec2(width, height), field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) > 8 ? 16 : 8};
    }

    operator TIFF*() const { return file_.get(); }
    template <class Number>
    Number field(std::uint32_t tag) const {
        Number value = 0;
        TIFFGetFieldDefaulted(*this, tag, &value);
        return value;
    }

    ImageHeader header;

private:
    std::string_view bytes_;
    std::size_t at_ = 0;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, TIFFClose};
};

/// libtiff's own RGBA reader keeps only 8 bits and multiplies by alpha, so it serves only palettes and other oddities.
Image decode_tiff(std::string_view bytes, const std::string& name) {
    const Tiff tiff(bytes, name);
    const ivec2 size = tiff.header.size;
    const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
              channels = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
              kind = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    const bool is_float = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP,
               is_grey = kind == PHOTOMETRIC_MINISBLACK;
    if ((!is_grey && (kind != PHOTOMETRIC_RGB || channels < 3)) || channels > 8 ||
        (is_float ? bits != 32 : bits != 8 && bits != 16)) {
        Image image = make_image(size.x, size.y);
        if (TIFFReadRGBAImageOriented(tiff, Index(size.x), Index(size.y),
                                      reinterpret_cast<std::uint32_t*>(image.bytes.data()), ORIENTATION_TOPLEFT,
                                      1) == 0)
            throw Error(name, "this kind of TIFF cannot be read", "Save it as RGB with 8, 16 or 32 bits");
        return image;
    }

    const bool is_tiled = TIFFIsTiled(tiff) != 0,
               has_planes = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const auto side = [&](std::uint32_t tag, int most) {
        return int(std::clamp<std::uint32_t>(tiff.field<std::uint32_t>(tag), 1, Index(most)));
    };
    const ivec2 block =
        is_tiled ? ivec2(side(TIFFTAG_TILEWIDTH, limits::image_side), side(TIFFTAG_TILELENGTH, limits::image_side))
                 : ivec2(size.x, side(TIFFTAG_ROWSPERSTRIP, size.y));
    check_image_size(block.x, block.y, could_hold(bytes, block.x, block.y, 4096), name);
    const int interleaved = has_planes ? 1 : channels;
    const bool runs_up = tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION) == ORIENTATION_BOTLEFT;
    Image image{size.x, size.y, tiff.header.bits, Array<std::uint8_t>(tiff.header.decoded_bytes(), 255)};
    Array<char> buffer(std::size_t(block.x) * std::size_t(block.y) * std::size_t(interleaved * bits / 8), 0);
    const auto copy_texel = [&](ivec2 at, std::size_t first, int first_channel) {
        const int y = runs_up ? size.y - 1 - at.y : at.y;
        vec4 texel = image.texel(at.x, y);
        for (int channel = first_channel; channel < std::min(first_channel + interleaved, is_grey ? 2 : 4); ++channel) {
            const std::size_t i = first + std::size_t(channel - first_channel);
            const float value = is_float     ? number_at<float>(view_of(buffer), 4 * i)
                                : bits == 16 ? float(number_at<std::uint16_t>(view_of(buffer), 2 * i)) / 65535
                                             : float(number_at<std::uint8_t>(view_of(buffer), i)) / 255;
            texel[is_grey ? 3 * channel : channel] = std::isfinite(value) ? value : 0;
        }
        image.set_texel(at.x, y, is_grey ? vec4(vec3(texel.r), texel.a) : texel);
    };
    std::uint32_t number = 0;
    for (int plane = 0; plane < channels; plane += interleaved)
        for (int top = 0; top < size.y; top += block.y)
            for (int left = 0; left < size.x; left += block.x) {
                if ((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, number++, buffer.data(),
                                                                            std::ssize(buffer)) < 0)
                    throw damaged_image(name, "its pixels do not decode");
                for (int y = 0; y < std::min(block.y, size.y - top); ++y)
                    for (int x = 0; x < std::min(block.x, size.x - left); ++x)
                        copy_texel({left + x, top + y}, std::size_t(y * block.x + x) * std::size_t(interleaved), plane);
            }
    return image;
}

ImageHeader probe_exr(std::string_view bytes, const std::string& name) {
    EXRVersion version{};
    EXRHeader header;
    InitEXRHeader(&header);
    const bool is_valid =
        ParseEXRVersionFromMemory(&version, data_of(bytes), bytes.size()) == TINYEXR_SUCCESS &&
        ParseEXRHeaderFromMemory(&header, &version, data_of(bytes), bytes.size(), nullptr) == TINYEXR_SUCCESS;
    const std::int64_t width = std::int64_t{header.data_window.max_x} - header.data_window.min_x + 1,
                       height = std::int64_t{header.data_window.max_y} - header.data_window.min_y + 1;
    FreeEXRHeader(&header);
    if (!is_valid)
        throw Error(name, "the image is damaged, or has a kind of compression that cannot be read",
                    "Save it with ZIP or PIZ compression");
    check_image_size(width, height, true, name);
    check_image_size(width, height, could_hold(bytes, width, height, 1024), name);
    return {ivec2(width, height), 16};
}

/// Values are taken as they are stored, since a normal map has no gamma. One that runs from -1 to 1 is moved to 0 to 1.
Image decode_exr(std::string_view bytes, const std::string& name) {
    const FloatImage floats = decode_exr_floats(bytes, name);
    constexpr float clearly_negative = -0.05F;
    const bool is_signed = std::ranges::count_if(floats.texels, [](vec4 texel) {
                               return std::min(texel.r, texel.g) < clearly_negative;
                           }) > std::ssize(floats.texels) / 1000;
    Image image = make_image(floats.size.x, floats.size.y, 16);
    for (int i = 0; const vec4 texel : floats.texels) {
        image.set_texel(i % image.width, i / image.width, is_signed ? vec4(vec3(texel) / 2.0F + 0.5F, texel.a) : texel);
        ++i;
    }
    return image;
}

} // namespace

FloatImage decode_exr_floats(std::string_view bytes, const std::string& name) {
    probe_exr(bytes, name);
    FloatImage image;
    float* decoded = nullptr;
    if (LoadEXRFromMemory(&decoded, &image.size.x, &image.size.y, data_of(bytes), bytes.size(), nullptr) !=
        TINYEXR_SUCCESS)
        throw damaged_image(name, "its pixels do not decode");
    const std::unique_ptr<float, decltype(&std::free)> owner(decoded, std::free);
    image.texels.resize(std::size_t(image.size.x) * std::size_t(image.size.y));
    std::transform(decoded, decoded + 4 * image.texels.size(), &image.texels[0].x,
                   [](float value) { return std::isfinite(value) ? value : 0; });
    return image;
}

const Decoder webp_decoder{probe_webp, decode_webp};
const Decoder tiff_decoder{[](std::string_view bytes, const std::string& name) { return Tiff(bytes, name).header; },
                           decode_tiff};
const Decoder exr_decoder{probe_exr, decode_exr};

} // namespace tbn
