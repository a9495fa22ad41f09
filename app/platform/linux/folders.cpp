// The user's folders, by the XDG base directory rules.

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

std::vector<fs::path> drives() {
    return {};
}

FolderLock::FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
}

FolderLock::~FolderLock() {
    close(descriptor_);
}

} // namespace tbn
