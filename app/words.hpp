#pragma once
// Wording that the terminal, the pictures and the panels share.

#include "meshproc/seams.hpp"

namespace tbn {

/// "1,204".
std::string with_commas(std::size_t number);
/// "1 object", "1,204 objects".
std::string several(std::size_t count, std::string_view noun);

std::string_view label_of(Break reason);
std::string_view label_of(Split row);

/// Breaks the text at spaces into indented lines that fit a terminal.
std::string wrapped(std::string_view text, std::size_t indent);

} // namespace tbn
