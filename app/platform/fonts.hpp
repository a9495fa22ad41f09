#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tbn {

/// A font file in memory, which stays there.
struct FontFile {
    std::string_view bytes;
    int index = 0; ///< Within a collection.

    bool operator==(const FontFile& other) const { return bytes.data() == other.bytes.data() && index == other.index; }
};

/// The program's own type, which covers Latin, Greek and Cyrillic.
FontFile own_font(bool bold);

/// The own font if it has the character, else one on this machine that has, else the own font after all.
FontFile font_for(char32_t character, bool bold);

/// The path and index of each of this machine's fonts that may have the character, the likeliest first.
std::vector<std::pair<std::string, int>> system_fonts_for(char32_t character);

/// Bad sequences become U+FFFD.
std::u32string characters_of(std::string_view utf8);

} // namespace tbn
