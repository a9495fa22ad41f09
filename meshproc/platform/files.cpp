#include "meshproc/io/files.hpp"

#include "meshproc/error.hpp"
#include "meshproc/text.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <random>
#include <set>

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

/// Where the bytes go: a link is followed, and stays a link.
fs::path destination(const fs::path& path) {
    std::error_code failed;
    const fs::path resolved = fs::weakly_canonical(fs::path(".") / path, failed);
    return failed ? fs::path(".") / path : resolved;
}

Error shared_output(const fs::path& path) {
    return {printable(path.string()), "two outputs would be this one file", "Choose another name for one of them"};
}

/// A file that is written out of sight and then put in place in one step.
class StagedFile {
public:
    explicit StagedFile(const fs::path& path) : path_(path), target_(destination(path)) {}
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile() {
        if (descriptor_ >= 0)
            close(descriptor_);
        if (!temporary_.empty())
            unlink(temporary_.c_str());
    }

    void write(std::string_view bytes) {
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

    /// Trades the descriptor for a hidden name.
    void close_under_spare_name() {
        if (temporary_.empty()) {
            temporary_ = spare_name();
            require(link_as(temporary_));
        }
        require(descriptor_ < 0 || close(std::exchange(descriptor_, -1)) == 0);
    }

    void put_in_place(bool replace) {
        if (temporary_.empty()) {
            if (link_as(target_))
                return;
            require(errno == EEXIST && replace);
        }
        close_under_spare_name();
        require(rename(temporary_.c_str(), target_.c_str()) == 0);
        temporary_.clear();
    }

private:
    static constexpr const char* descriptor_folder = "/proc/self/fd";

    void require(bool succeeded) const {
        if (!succeeded)
            throw write_error(path_);
    }
    fs::path spare_name() const {
        std::random_device random;
        return target_.parent_path() / fmt::format(".tbnscope-{:08x}{:08x}", random(), random());
    }
    bool link_as(const fs::path& name) const {
        const std::string self = fmt::format("{}/{}", descriptor_folder, descriptor_);
        return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    }

    fs::path path_;
    fs::path target_;
    fs::path temporary_;
    int descriptor_ = -1;
};

} // namespace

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

std::string extension_of(const fs::path& path) {
    return lowercase(path.extension().string());
}

Array<char> read_file(const fs::path& path, const std::string& name) {
    const InputFile file(path, name);
    Array<char> bytes(file.size());
    file.read(0, bytes);
    return bytes;
}

void check_writable(const fs::path& path, const Overwrite& overwrite) {
    const std::string name = printable(path.string());
    std::error_code ignored;
    if (std::ranges::any_of(overwrite.other_outputs,
                            [&](const fs::path& other) { return destination(other) == destination(path); }))
        throw shared_output(path);
    if (const fs::file_status status = fs::status(path, ignored); fs::exists(status)) {
        const auto is_same = [&](const fs::path& input) { return fs::equivalent(path, input, ignored); };
        if (std::ranges::any_of(overwrite.inputs, is_same))
            throw Error(name, "is an input, which is never replaced", "Choose another name");
        if (!fs::is_regular_file(status))
            throw Error(name, "is not a regular file", "Choose another name");
        if (!overwrite.existing)
            throw Error(name, "already exists", "Choose another name, or pass --force to replace it");
        if (access(path.c_str(), W_OK) != 0)
            throw write_error(path);
    }
    if (!path.has_filename())
        throw Error(name, "the output has no file name", "Give it one");
    if (access((destination(path).parent_path() / ".").c_str(), W_OK | X_OK) != 0)
        throw write_error(path);
}

void write_file(const fs::path& path, std::string_view bytes, const Overwrite& overwrite) {
    check_writable(path, overwrite);
    StagedFile staged(path);
    staged.write(bytes);
    staged.put_in_place(overwrite.existing);
}

void write_files(std::span<const OutputFile> files, const Overwrite& overwrite) {
    constexpr std::size_t most_open = 512; // Half of the usual limit on descriptors.
    std::set<fs::path> destinations;
    for (const OutputFile& file : files) {
        check_writable(file.path, overwrite);
        if (!destinations.insert(destination(file.path)).second)
            throw shared_output(file.path);
    }
    std::deque<StagedFile> staged;
    for (const OutputFile& file : files) {
        staged.emplace_front(file.path).write(file.bytes);
        if (staged.size() > most_open)
            staged.front().close_under_spare_name();
    }
    for (StagedFile& file : staged)
        file.put_in_place(overwrite.existing);
}

std::string utf8(const std::filesystem::path& path) {
    return path.string();
}

} // namespace tbn
