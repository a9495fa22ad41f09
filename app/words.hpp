#pragma once

#include "meshproc/text.hpp"

namespace tbn {

/// The end of a file name, such as "_normal.png", which must stay when the name is shortened. Empty for other text.
std::string_view telling_end(std::string_view text);

/// Breaks the text at spaces into indented lines that fit a terminal.
std::string wrapped(std::string_view text, std::size_t indent);

} // namespace tbn
