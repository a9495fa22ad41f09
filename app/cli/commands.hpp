#pragma once
// Each returns the exit status, or throws `Error` for status 2.

#include "app/document/request.hpp"

namespace tbn {

int run_check(const Request& request, const Console& console);
int run_shot(const Request& request, const Console& console);
/// `export` and `convert`.
int run_writer(const Request& request, const Console& console);

/// The inverse of `flags_of`, by the parser of the command line. Throws `Error`.
Assignments parse_settings_flags(Texts words);

/// The whole program. `arguments` do not include its name.
int run_command_line(std::vector<std::string> arguments, const Console& console);

} // namespace tbn
