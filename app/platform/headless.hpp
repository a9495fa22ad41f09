#pragma once

#include <memory>

namespace tbn {

/// Makes a GL 3.3 core context current on this thread, with no display, for as long as the result lives. Release it on
/// the same thread. Throws `Error`, saying what to install.
std::shared_ptr<void> make_headless_context();

/// What to tell someone whose machine has no usable GL.
extern const char* const install_gl;

} // namespace tbn
