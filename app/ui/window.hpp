#pragma once

#include "app/document/request.hpp"

namespace tbn {

/// Opens the GLFW window and runs it until it is closed. Returns the exit status, or throws `Error`.
int run_window(const Request& request, const Console& console);

} // namespace tbn
