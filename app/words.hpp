#pragma once
// Wording that the terminal, the pictures and the panels share.

#include "meshproc/seams.hpp"
#include "meshproc/text.hpp"

namespace tbn {

std::string_view label_of(Break reason);
std::string_view label_of(Split row);

/// Breaks the text at spaces into indented lines that fit a terminal.
std::string wrapped(std::string_view text, std::size_t indent);

} // namespace tbn
