#pragma once

#include <string>
#include <vector>

namespace tbn {

struct Terminal {
    std::vector<std::string> arguments; ///< As UTF-8, without the program's name.
    bool shows_errors = false;          ///< A person is watching the error stream.
    bool shows_output = false;
};

/// Call it first. It prepares the process and its standard streams.
Terminal open_terminal(int count, char** arguments);

} // namespace tbn
