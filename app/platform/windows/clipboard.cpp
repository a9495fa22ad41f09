#include "app/platform/clipboard.hpp"

#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"

#include <windows.h>

namespace tbn {
namespace {

bool offer(UINT format, std::string_view bytes) {
    HGLOBAL memory = GlobalAlloc(GMEM_MOVEABLE, bytes.size());
    if (memory == nullptr)
        return false;
    bytes.copy(static_cast<char*>(GlobalLock(memory)), bytes.size());
    GlobalUnlock(memory);
    return SetClipboardData(format, memory) != nullptr || GlobalFree(memory) != nullptr;
}

/// For programs that take no PNG. Its rows run upward, with blue first.
std::string as_bitmap(const Image& image) {
    BITMAPINFOHEADER header{};
    std::tie(header.biSize, header.biWidth, header.biHeight, header.biPlanes, header.biBitCount) =
        std::tuple(DWORD{sizeof header}, image.width, image.height, WORD{1}, WORD{32});
    std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
    for (int y = image.height - 1; y >= 0; --y)
        for (int x = 0; x < image.width; ++x)
            for (const int channel : {2, 1, 0, 3})
                bytes += char(image.bytes[4 * (std::size_t(y) * std::size_t(image.width) + std::size_t(x)) +
                                          std::size_t(channel)]);
    return bytes;
}

} // namespace

void copy_png_to_clipboard(std::string_view png) {
    const std::string bitmap = as_bitmap(decode_image(png, "the picture"));
    const bool is_open = OpenClipboard(nullptr) != 0;
    const bool is_copied =
        is_open && EmptyClipboard() != 0 && offer(RegisterClipboardFormatW(L"PNG"), png) && offer(CF_DIB, bitmap);
    if (is_open)
        CloseClipboard();
    if (!is_copied)
        throw Error("", "Another program is using the clipboard", "Try again");
}

} // namespace tbn
