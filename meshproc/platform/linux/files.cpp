#include "meshproc/io/files.hpp"

#include "meshproc/error.hpp"
#include "meshproc/platform/system_files.hpp"
#include "meshproc/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace tbn {
namespace {
namespace fs = std::filesystem;

std::string system_reason() {
    return lowercase(std::generic_category().message(errno));
}

Error write_error(const fs::path& path) {
    const bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    const std::string reason = system_reason();
    return {printable(path.string()), "cannot be written: " + reason,
            full ? "Free some space or choose another disk" : "Choose a folder that exists and that you may write to"};
}

constexpr const char* descriptor_folder = "/proc/self/fd";

bool link_as(int descriptor, const fs::path& name) {
    const std::string self = fmt::format("{}/{}", descriptor_folder, descriptor);
    return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

} // namespace

fs::path real_path(const fs::path& path) {
    std::error_code absent;
    return fs::canonical(path, absent);
}

void require_write_access(const fs::path& path, const fs::path& output) {
    if (access(path.c_str(), path.filename() == "." ? W_OK | X_OK : W_OK) != 0)
        throw write_error(output);
}

StagedFile::~StagedFile() {
    if (descriptor_ >= 0)
        close(descriptor_);
    if (!temporary_.empty())
        unlink(temporary_.c_str());
}

void StagedFile::require(bool succeeded) const {
    if (!succeeded)
        throw write_error(path_);
}

void StagedFile::write(std::string_view bytes) {
    // A file with no name vanishes when the process is killed. Network and FAT disks cannot make one.
    if (access(descriptor_folder, X_OK) == 0)
        descriptor_ = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
        temporary_ = spare_name();
        descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    }
    require(descriptor_ >= 0);
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        require(written >= 0 || errno == EINTR);
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    // Only a replacement has something to lose in a power cut, and waiting for the disk is slow.
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
        fchmod(descriptor_, old.st_mode & 0777);
        require(fdatasync(descriptor_) == 0 || errno == EINVAL);
    }
}

void StagedFile::close_under_spare_name() {
    if (temporary_.empty()) {
        temporary_ = spare_name();
        require(link_as(descriptor_, temporary_));
    }
    require(descriptor_ < 0 || close(std::exchange(descriptor_, -1)) == 0);
}

void StagedFile::put_in_place(bool replace) {
    if (temporary_.empty()) {
        if (link_as(descriptor_, target_))
            return;
        require(errno == EEXIST && replace);
    }
    close_under_spare_name();
    require(rename(temporary_.c_str(), target_.c_str()) == 0);
    temporary_.clear();
}

InputFile::InputFile(const fs::path& path, const std::string& name)
    : name_(name.empty() ? printable(path.string()) : name) {
    const auto unreadable = [&] {
        return Error(name_, "cannot be opened: " + system_reason(), "Check its name and permissions");
    };
    // Looked at before it is opened, because opening a device or a pipe can block or have effects.
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        throw unreadable();
    if (!S_ISREG(status.st_mode))
        throw Error(name_, S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file", "Name a file on disk");
    size_ = static_cast<std::size_t>(status.st_size);
    if (size_ > limits::file_bytes)
        throw Error(name_, fmt::format("is over the limit of {} GiB a file", limits::file_bytes >> 30),
                    "Export a part of it");
    descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor_ < 0)
        throw unreadable();
}

InputFile::~InputFile() {
    close(descriptor_);
}

void InputFile::read(std::size_t offset, std::span<char> into) const {
    for (std::size_t done = 0; done < into.size();) {
        const ssize_t got = pread(descriptor_, &into[done], into.size() - done, static_cast<off_t>(offset + done));
        if (got == 0)
            throw Error(name_, "became shorter while it was being read", "Open it again once it is saved");
        if (got < 0 && errno != EINTR)
            throw Error(name_, "cannot be read: " + system_reason(), "Check the disk");
        done += static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    }
}

std::string utf8(const std::filesystem::path& path) {
    return path.string();
}

} // namespace tbn
