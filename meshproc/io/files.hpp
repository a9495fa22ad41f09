#pragma once

#include "meshproc/array.hpp"

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace tbn {

/// The whole of a regular file within the size limit. Throws `Error`.
Array<char> read_file(const std::filesystem::path& path);

/// What a write may replace.
struct Overwrite {
    bool existing = false;
    std::vector<std::filesystem::path> inputs{}; ///< Never replaced, under whatever name or link.
};

/// Throws the `Error` that `write_file` would for this path, so that long work need not be done first.
void check_writable(const std::filesystem::path& path, const Overwrite& overwrite);

/// All or nothing: after a failure or a kill, the old file is whole and no other is left. Throws `Error`.
void write_file(const std::filesystem::path& path, std::string_view bytes, const Overwrite& overwrite);

} // namespace tbn
