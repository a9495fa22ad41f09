#include "app/platform/folders.hpp"

#include <io.h>
#include <windows.h>

namespace tbn {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const wchar_t* name, const fs::path& otherwise) {
    const wchar_t* value = _wgetenv(name);
    return value != nullptr && fs::path(value).is_absolute() ? fs::path(value) : otherwise;
}

} // namespace

fs::path home_folder() {
    return from_environment(L"USERPROFILE", fs::current_path());
}

fs::path config_folder() {
    return from_environment(L"APPDATA", home_folder() / "AppData/Roaming") / "tbnscope";
}

fs::path cache_folder() {
    return from_environment(L"LOCALAPPDATA", home_folder() / "AppData/Local") / "tbnscope";
}

std::vector<fs::path> drives() {
    std::vector<fs::path> roots;
    for (DWORD bits = GetLogicalDrives(), letter = 'A'; bits != 0; bits >>= 1, ++letter)
        if ((bits & 1) != 0)
            roots.emplace_back(std::string{char(letter), ':', '/'});
    return roots;
}

// A folder cannot be locked, so a file in it is. Closing it, or the end of the process, lets go.
FolderLock::FolderLock(const fs::path& folder) {
    HANDLE file = CreateFileW((folder / "lock").c_str(), GENERIC_WRITE, FILE_SHARE_WRITE, nullptr, OPEN_ALWAYS,
                              FILE_ATTRIBUTE_HIDDEN, nullptr);
    OVERLAPPED from_start{};
    LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &from_start);
    descriptor_ = _open_osfhandle(reinterpret_cast<std::intptr_t>(file), 0);
}

FolderLock::~FolderLock() {
    _close(descriptor_);
}

} // namespace tbn
