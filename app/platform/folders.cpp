#include "app/platform/folders.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>

namespace tbn {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* name, const fs::path& otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr && value[0] == '/' ? fs::path(value) : otherwise;
}

} // namespace

fs::path home_folder() {
    return from_environment("HOME", fs::current_path());
}

fs::path config_folder() {
    return from_environment("XDG_CONFIG_HOME", home_folder() / ".config") / "tbnscope";
}

fs::path cache_folder() {
    return from_environment("XDG_CACHE_HOME", home_folder() / ".cache") / "tbnscope";
}

fs::path unused_path(const fs::path& folder, const std::string& stem, const std::string& extension) {
    fs::path path = folder / (stem + extension);
    std::error_code unreadable;
    for (int number = 2; fs::exists(fs::symlink_status(path, unreadable)); ++number)
        path = folder / std::string(stem).append("-").append(std::to_string(number)).append(extension);
    return path;
}

bool is_file(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable);
}

bool is_folder(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_directory(path, unreadable);
}

FolderLock::FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
}

FolderLock::~FolderLock() {
    close(descriptor_);
}

} // namespace tbn
