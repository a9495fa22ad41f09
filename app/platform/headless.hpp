#pragma once

#include <memory>

namespace tbn {

/// Makes a GL 3.3 core context current on this thread, with no display, for as long as the result lives. Release it on
/// the same thread. Throws `Error`, saying what to install.
std::shared_ptr<void> make_headless_context();

/// What to tell someone whose machine has no usable GL.
inline constexpr const char* install_gl =
    "Install your graphics driver, or software GL: on Debian, the packages libegl1, libgl1 and libgl1-mesa-dri";

} // namespace tbn
