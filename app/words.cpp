#include "app/words.hpp"

#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn {

std::string wrapped(std::string_view text, std::size_t indent) {
    constexpr std::size_t width = 100;
    const std::string safe = printable(text);
    std::string out;
    std::size_t column = width;
    for (std::string_view rest = safe, word = take_word(rest); !word.empty(); word = take_word(rest)) {
        const bool breaks = column + 1 + word.size() > width;
        out += breaks ? (out.empty() ? "" : "\n") + std::string(indent, ' ') : " ";
        column = (breaks ? indent : column + 1) + word.size();
        out += word;
    }
    return out + "\n";
}

std::string_view telling_end(std::string_view text) {
    constexpr std::size_t longest_extension = 5, longest_end = 14;
    const std::size_t dot = text.rfind('.');
    if (dot == std::string_view::npos || dot + 2 >= text.size() || text.size() - dot > longest_extension ||
        is_digit(text[dot + 1]))
        return {};
    std::size_t start = text.size() - std::min(longest_end, text.size() / 2);
    while (start < text.size() && (text[start] & 0xC0) == 0x80) // Never cut inside a character.
        ++start;
    return text.substr(start);
}

} // namespace tbn
