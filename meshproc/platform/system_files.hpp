#pragma once
// What each system's folder provides for files, besides `InputFile` and `utf8`.

#include <filesystem>
#include <string_view>

namespace tbn {

#ifdef _WIN32
inline constexpr bool names_ignore_case = true, names_are_unicode = true;
#else
inline constexpr bool names_ignore_case = false, names_are_unicode = false;
#endif

/// With all links followed, and spelled as on the disk. Empty if there is no such file.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Throws `Error`, naming `output`, unless this file, or this folder followed by ".", may be written.
void require_write_access(const std::filesystem::path& path, const std::filesystem::path& output);

/// A file that is written out of sight and then put in place in one step. Its methods throw `Error`.
class StagedFile {
public:
    explicit StagedFile(const std::filesystem::path& path);
    ~StagedFile();
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;

    void write(std::string_view bytes);
    /// Trades its descriptor for a hidden name.
    void close_under_spare_name();
    void put_in_place(bool replace);

private:
    void require(bool succeeded) const;
    std::filesystem::path spare_name() const;

    std::filesystem::path path_, target_, temporary_;
    int descriptor_ = -1;
};

} // namespace tbn
