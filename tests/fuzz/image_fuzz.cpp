#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    try {
        tbn::read_png_text(bytes, "Comment", "image");
    } catch (const tbn::Error&) {
    }
    try {
        const tbn::Image image = tbn::decode_image(bytes, "image");
        if (image.width <= 0 || std::ssize(image.bytes) != std::int64_t{image.width} * image.height * image.bits / 2)
            std::abort();
    } catch (const tbn::Error&) {
    }
    return 0;
}
