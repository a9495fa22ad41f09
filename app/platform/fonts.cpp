#include "app/platform/fonts.hpp"

#include "app/built_ins.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/files.hpp"

#include <stb_truetype.h>
#include <unicode/utf8.h>

#include <map>
#include <mutex>

namespace tbn {
namespace {

bool has_outline(const FontFile& font, char32_t character) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(font.bytes.data());
    const int offset = stbtt_GetFontOffsetForIndex(bytes, font.index);
    stbtt_fontinfo info;
    return offset >= 0 && stbtt_InitFont(&info, bytes, offset) != 0 &&
           stbtt_FindGlyphIndex(&info, static_cast<int>(character)) != 0;
}

} // namespace

FontFile own_font(bool bold) {
    return {asset_bytes(bold ? "Inter-SemiBold.otf" : "Inter-Regular.otf")};
}

FontFile font_for(char32_t character, bool bold) {
    if (has_outline(own_font(bold), character))
        return own_font(bold);
    static std::mutex mutex;
    static std::map<std::pair<std::string, int>, Array<char>> files;
    const std::scoped_lock lock(mutex);
    for (const auto& [key, bytes] : files)
        if (has_outline({view_of(bytes), key.second}, character))
            return {view_of(bytes), key.second};
    for (const auto& key : system_fonts_for(character))
        try {
            if (files.contains(key))
                continue;
            const FontFile found{view_of(files.emplace(key, read_file(key.first)).first->second), key.second};
            if (has_outline(found, character))
                return found;
        } catch (const Error&) { // With no other font to read, the own one's box must do.
        }
    return own_font(bold);
}

std::u32string characters_of(std::string_view utf8) {
    std::u32string characters;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(utf8.data());
    for (std::ptrdiff_t at = 0; at < std::ssize(utf8);) {
        UChar32 character = 0;
        U8_NEXT_OR_FFFD(bytes, at, std::ssize(utf8), character);
        characters.push_back(static_cast<char32_t>(character));
    }
    return characters;
}

} // namespace tbn
