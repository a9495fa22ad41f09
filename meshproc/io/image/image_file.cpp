#include "meshproc/io/image_file.hpp"

#include "meshproc/io/files.hpp"
#include "meshproc/io/image/decoders.hpp"
#include "meshproc/io/image_formats.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>

namespace tbn {
namespace {

const Decoder& decoder_for(std::string_view bytes, const std::string& name) {
    const ImageFormat* format = image_format_of(bytes);
    if (format == nullptr || format->decoder == nullptr)
        throw Error(name,
                    format == nullptr ? "this is not an image" : fmt::format("{} images cannot be read", format->title),
                    "Save it as " + readable_image_titles());
    return *format->decoder;
}

std::string name_for_messages(const ImageSource& source) {
    return source.name.empty() ? printable(utf8(source.path)) : source.name;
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

FloatImage load_panorama(const std::filesystem::path& path) {
    const std::string name = printable(utf8(path));
    const Array<char> bytes = read_file(path, name);
    const ImageFormat* format = image_format_of(view_of(bytes));
    if (format == nullptr || !has_panorama_extension(std::string("a").append(format->extensions[0])))
        throw Error(name, "this is not an HDR image", "An environment is an equirectangular .hdr or .exr file");
    return (format->decoder == &exr_decoder ? decode_exr_floats : decode_hdr_floats)(view_of(bytes), name);
}

bool has_panorama_extension(const std::filesystem::path& path) {
    return extension_of(path) == ".hdr" || extension_of(path) == ".exr";
}

} // namespace tbn
