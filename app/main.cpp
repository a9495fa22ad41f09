#include "app/cli/commands.hpp"

#include <unistd.h>

#include <csignal>
#include <iostream>

int main(int count, char** arguments) {
    std::signal(SIGXFSZ, SIG_IGN); // A write past the user's file size limit then fails like any other.
    return tbn::run_command_line({arguments + 1, arguments + count},
                                 {std::cout, std::cerr, isatty(STDERR_FILENO) == 1});
}
