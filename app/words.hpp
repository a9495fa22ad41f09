#pragma once

#include "meshproc/text.hpp"

namespace tbn {

/// Breaks the text at spaces into indented lines that fit a terminal.
std::string wrapped(std::string_view text, std::size_t indent);

} // namespace tbn
