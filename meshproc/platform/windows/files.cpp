#include "meshproc/io/files.hpp"

#include "meshproc/error.hpp"
#include "meshproc/platform/system_files.hpp"
#include "meshproc/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <io.h>
#include <windows.h>

#include <memory>

namespace tbn {
namespace {
namespace fs = std::filesystem;

constexpr std::size_t most_at_once = 1 << 30; // Reads and writes count in 32 bits.

/// It keeps nobody from writing, replacing or deleting the file, so an exporter never finds it locked.
HANDLE open_shared(const fs::path& path, DWORD access, DWORD disposition = OPEN_EXISTING) {
    return CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                       disposition, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

Handle owned(HANDLE handle) {
    return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

/// In English, as the rest of the message is.
std::string system_reason() {
    const DWORD code = GetLastError();
    return code == ERROR_SHARING_VIOLATION
               ? "another program has locked it"
               : lowercase(std::system_category().default_error_condition(int(code)).message());
}

Error write_error(const fs::path& path) {
    const bool full = GetLastError() == ERROR_DISK_FULL;
    const std::string reason = system_reason();
    return {printable(utf8(path)), "cannot be written: " + reason,
            full ? "Free some space or choose another disk" : "Choose a folder that exists and that you may write to"};
}

} // namespace

fs::path real_path(const fs::path& path) {
    const Handle file = owned(open_shared(path, 0));
    std::wstring name(32'768, L'\0');
    name.resize(file ? GetFinalPathNameByHandleW(file.get(), name.data(), DWORD(name.size()), 0) : 0);
    return name.starts_with(LR"(\\?\UNC\)") ? name.replace(0, 7, 1, L'\\') : name.substr(name.empty() ? 0 : 4);
}

void require_write_access(const fs::path& path, const fs::path& output) {
    if (!owned(open_shared(path, path.filename() == "." ? FILE_READ_ATTRIBUTES : FILE_WRITE_DATA)))
        throw write_error(output);
}

StagedFile::~StagedFile() {
    if (!temporary_.empty())
        DeleteFileW(temporary_.c_str());
}

void StagedFile::require(bool succeeded) const {
    if (!succeeded)
        throw write_error(path_);
}

void StagedFile::write(std::string_view bytes) {
    temporary_ = spare_name();
    const Handle file = owned(open_shared(temporary_, GENERIC_WRITE, CREATE_NEW));
    require(file != nullptr);
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written))
        require(WriteFile(file.get(), bytes.data(), DWORD(std::min(bytes.size(), most_at_once)), &written, nullptr) !=
                0);
    // Only a replacement has something to lose in a power cut, and waiting for the disk is slow.
    if (GetFileAttributesW(target_.c_str()) != INVALID_FILE_ATTRIBUTES)
        require(FlushFileBuffers(file.get()) != 0);
}

void StagedFile::close_under_spare_name() {} // Writing has done that.

void StagedFile::put_in_place(bool replace) {
    require(MoveFileExW(temporary_.c_str(), target_.c_str(), replace ? MOVEFILE_REPLACE_EXISTING : 0) != 0);
    temporary_.clear();
}

InputFile::InputFile(const fs::path& path, const std::string& name)
    : name_(name.empty() ? printable(utf8(path)) : name) {
    Handle file = owned(open_shared(path, GENERIC_READ));
    if (!file)
        throw Error(name_, "cannot be opened: " + system_reason(), "Check its name and permissions");
    BY_HANDLE_FILE_INFORMATION status{};
    if (GetFileType(file.get()) != FILE_TYPE_DISK || GetFileInformationByHandle(file.get(), &status) == 0)
        throw Error(name_, "is not a regular file", "Name a file on disk");
    if ((status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
        throw Error(name_, "is a folder", "Name a file on disk");
    size_ = std::size_t{status.nFileSizeHigh} << 32 | status.nFileSizeLow;
    if (size_ > limits::file_bytes)
        throw Error(name_, fmt::format("is over the limit of {} GiB a file", limits::file_bytes >> 30),
                    "Export a part of it");
    descriptor_ = _open_osfhandle(reinterpret_cast<std::intptr_t>(file.release()), _O_RDONLY);
}

InputFile::~InputFile() {
    _close(descriptor_);
}

void InputFile::read(std::size_t offset, std::span<char> into) const {
    for (DWORD got = 0; !into.empty(); into = into.subspan(got), offset += got) {
        OVERLAPPED place{};
        place.Offset = DWORD(offset);
        place.OffsetHigh = DWORD(offset >> 32);
        if (ReadFile(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor_)), into.data(),
                     DWORD(std::min(into.size(), most_at_once)), &got, &place) == 0 &&
            GetLastError() != ERROR_HANDLE_EOF)
            throw Error(name_, "cannot be read: " + system_reason(), "Check the disk");
        if (got == 0)
            throw Error(name_, "became shorter while it was being read", "Open it again once it is saved");
    }
}

// Windows takes forward slashes too, and with them a report reads the same on every system.
std::string utf8(const fs::path& path) {
    return path.generic_string();
}

} // namespace tbn
