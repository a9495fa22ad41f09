#pragma once
// The user's folders. They may not exist yet.

#include <filesystem>
#include <vector>

namespace tbn {

std::filesystem::path home_folder();
std::filesystem::path config_folder();
std::filesystem::path cache_folder();
/// The roots, such as "C:/", of a system that has several.
std::vector<std::filesystem::path> drives();

/// `folder/stem.extension`, with a number added if that exists.
std::filesystem::path unused_path(const std::filesystem::path& folder, const std::string& stem,
                                  const std::string& extension);

/// Whether it is a regular file. Never throws.
bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);

/// Keeps other processes out of the folder's files for as long as it lives.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);
    ~FolderLock();
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    int descriptor_;
};

} // namespace tbn
