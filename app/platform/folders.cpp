#include "app/platform/folders.hpp"

namespace tbn {
namespace fs = std::filesystem;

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

} // namespace tbn
