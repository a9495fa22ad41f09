#include "app/platform/terminal.hpp"

#include <unistd.h>

#include <csignal>

namespace tbn {

Shell shell_in_use() {
    return Shell::posix;
}

Terminal open_terminal(int count, char** arguments) {
    std::signal(SIGXFSZ, SIG_IGN); // A write past the user's file size limit then fails like any other.
    return {{arguments + 1, arguments + count}, isatty(STDERR_FILENO) == 1, isatty(STDOUT_FILENO) == 1};
}

} // namespace tbn
