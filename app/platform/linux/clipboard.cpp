#include "app/platform/clipboard.hpp"

#include "meshproc/error.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <vector>

namespace tbn {

namespace {

/// Returns whether the program ran and succeeded.
bool run_with_input(std::vector<std::string> words, std::string_view png) {
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i)
        arguments[i] = words[i].data();

    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> input(std::tmpfile(), std::fclose);
    if (!input || std::fwrite(png.data(), 1, png.size(), input.get()) != png.size() ||
        std::fseek(input.get(), 0, SEEK_SET) != 0)
        throw Error("", "The picture could not be written to a temporary file");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
    // The helper lives on to serve the clipboard, and must not hold our terminal or pipes open.
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    return failure == 0 && waitpid(child, &status, 0) == child && status == 0;
}

} // namespace

void copy_png_to_clipboard(std::string_view png) {
    const bool wayland = std::getenv("WAYLAND_DISPLAY") != nullptr;
    // A Wayland desktop shares its clipboard with X11 programs, so xclip serves there too.
    if (!(wayland && run_with_input({"wl-copy", "--type", "image/png"}, png)) &&
        !run_with_input({"xclip", "-selection", "clipboard", "-target", "image/png"}, png))
        throw Error(
            "", fmt::format("Copying a picture needs {}, which did not run", wayland ? "wl-copy or xclip" : "xclip"),
            wayland ? "Install the package wl-clipboard" : "Install the package xclip");
}

} // namespace tbn
