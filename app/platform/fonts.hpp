#pragma once

#include <string>
#include <string_view>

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

/// Bad sequences become U+FFFD.
std::u32string characters_of(std::string_view utf8);

} // namespace tbn
