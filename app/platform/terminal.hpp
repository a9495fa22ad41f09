#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tbn {

struct Terminal {
    std::vector<std::string> arguments; ///< As UTF-8, without the program's name.
    bool shows_errors = false;          ///< A person is watching the error stream.
    bool shows_output = false;
};

enum class Shell : std::uint8_t { posix, powershell, cmd };
/// The one that started the program, or else the system's usual one.
Shell shell_in_use();

/// Call it first. It prepares the process and its standard streams.
Terminal open_terminal(int count, char** arguments);

} // namespace tbn
