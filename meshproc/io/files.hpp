#pragma once

#include "meshproc/array.hpp"

#include <bit>
#include <cstring>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace tbn {

/// A regular file within the size limit, open for reading from any thread. It is not mapped, because a mapped file that
/// another program shortens would end this one. Throws `Error`.
class InputFile {
public:
    /// Messages use `name`, or else the path.
    explicit InputFile(const std::filesystem::path& path, const std::string& name = {});
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    const std::string& name() const { return name_; } ///< For messages.
    std::size_t size() const { return size_; }
    void read(std::size_t offset, std::span<char> into) const;

private:
    std::string name_;
    std::size_t size_ = 0;
    int descriptor_ = -1;
};

inline std::string_view view_of(const Array<char>& bytes) {
    return {bytes.data(), bytes.size()};
}

/// The little-endian number at `offset`, or 0 if the bytes end before it does.
template <class Number>
Number number_at(std::string_view bytes, std::size_t offset) {
    static_assert(std::endian::native == std::endian::little);
    Number number{};
    if (offset + sizeof number <= bytes.size())
        std::memcpy(&number, bytes.data() + offset, sizeof number);
    return number;
}

/// The same for a big-endian 32-bit number.
inline std::uint32_t big_endian_at(std::string_view bytes, std::size_t offset) {
    const auto byte = [&](std::size_t i) -> std::uint32_t { return number_at<std::uint8_t>(bytes, offset + i); };
    return byte(0) << 24 | byte(1) << 16 | byte(2) << 8 | byte(3);
}

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// The whole of a regular file within the size limit. Throws `Error`.
Array<char> read_file(const std::filesystem::path& path, const std::string& name = {});

/// What a write may replace.
struct Overwrite {
    bool existing = false;
    std::vector<std::filesystem::path> inputs{};        ///< Never replaced, under whatever name or link.
    std::vector<std::filesystem::path> other_outputs{}; ///< Of the same command. They need not exist yet.
};

/// Throws the `Error` that `write_file` would for this path, so that long work need not be done first.
void check_writable(const std::filesystem::path& path, const Overwrite& overwrite);

/// All or nothing: after a failure or a kill, the old file is whole. Only a kill on a disk that cannot make a nameless
/// file leaves another behind. Throws `Error`.
void write_file(const std::filesystem::path& path, std::string_view bytes, const Overwrite& overwrite);

struct OutputFile {
    std::filesystem::path path;
    std::string bytes;
};

/// As `write_file`. No file is put in place until all have been written, and the first goes last.
void write_files(std::span<const OutputFile> files, const Overwrite& overwrite);

} // namespace tbn
