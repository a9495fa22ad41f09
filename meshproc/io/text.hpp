#pragma once

#include <string>
#include <string_view>

namespace tbn {

/// Valid UTF-8 on one line, with control and direction-override characters replaced: safe for a terminal or a label.
std::string printable(std::string_view text);

} // namespace tbn
