#pragma once

#include <string_view>

namespace tbn {

/// Through wl-copy or xclip, since GLFW copies only text. Throws `Error`, saying what to install.
void copy_png_to_clipboard(std::string_view png);

} // namespace tbn
