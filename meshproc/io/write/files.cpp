#include "meshproc/io/files.hpp"

#include "meshproc/error.hpp"
#include "meshproc/platform/system_files.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

namespace tbn {
namespace {
namespace fs = std::filesystem;

/// Where the bytes go: a link is followed, and stays a link.
fs::path destination(const fs::path& path) {
    std::error_code failed;
    const fs::path resolved = fs::weakly_canonical(fs::path(".") / path, failed);
    return failed ? fs::path(".") / path : resolved;
}

/// Equal for two names of one file, which need not exist yet.
std::string identity_of(const fs::path& path) {
    return names_ignore_case ? fold_name(utf8(destination(path))) : utf8(destination(path));
}

Error shared_output(const fs::path& path) {
    return {printable(utf8(path)), "two outputs would be this one file", "Choose another name for one of them"};
}

} // namespace

StagedFile::StagedFile(const fs::path& path) : path_(path), target_(destination(path)) {}

std::string extension_of(const fs::path& path) {
    return lowercase(utf8(path.extension()));
}

Array<char> read_file(const fs::path& path, const std::string& name) {
    const InputFile file(path, name);
    Array<char> bytes(file.size());
    file.read(0, bytes);
    return bytes;
}

void check_writable(const fs::path& path, const Overwrite& overwrite) {
    const std::string name = printable(utf8(path));
    std::error_code ignored;
    if (std::ranges::any_of(overwrite.other_outputs,
                            [&](const fs::path& other) { return identity_of(other) == identity_of(path); }))
        throw shared_output(path);
    if (const fs::file_status status = fs::status(path, ignored); fs::exists(status)) {
        const auto is_same = [&](const fs::path& input) { return fs::equivalent(path, input, ignored); };
        if (std::ranges::any_of(overwrite.inputs, is_same))
            throw Error(name, "is an input, which is never replaced", "Choose another name");
        if (!fs::is_regular_file(status))
            throw Error(name, "is not a regular file", "Choose another name");
        if (!overwrite.existing)
            throw Error(name, "already exists", "Choose another name, or pass --force to replace it");
        require_write_access(path, path);
    }
    if (!path.has_filename())
        throw Error(name, "the output has no file name", "Give it one");
    require_write_access(destination(path).parent_path() / ".", path);
}

void write_file(const fs::path& path, std::string_view bytes, const Overwrite& overwrite) {
    check_writable(path, overwrite);
    StagedFile staged(path);
    staged.write(bytes);
    staged.put_in_place(overwrite.existing);
}

void write_files(std::span<const OutputFile> files, const Overwrite& overwrite) {
    constexpr std::size_t most_open = 512; // Half of the usual limit on descriptors.
    std::set<std::string> destinations;
    for (const OutputFile& file : files) {
        check_writable(file.path, overwrite);
        if (!destinations.insert(identity_of(file.path)).second)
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

} // namespace tbn
