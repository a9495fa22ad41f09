#include "app/cli/commands.hpp"
#include "app/platform/terminal.hpp"

#include <iostream>

int main(int count, char** arguments) {
    const tbn::Terminal terminal = tbn::open_terminal(count, arguments);
    return tbn::run_command_line(terminal.arguments,
                                 {std::cout, std::cerr, terminal.shows_errors, terminal.shows_output});
}
