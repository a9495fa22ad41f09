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

} // namespace tbn
