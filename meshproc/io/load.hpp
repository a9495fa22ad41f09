#pragma once

#include "meshproc/model.hpp"
#include "meshproc/task.hpp"

namespace tbn {

/// The input's up axis. `automatic` is Z for ASE and for blender-mesh JSON that is not marked as Y up, else Y.
enum class UpAxis : std::uint8_t { automatic, y, z };

class FileFinder;

struct LoadOptions {
    LoadOptions(UpAxis its_up = UpAxis::automatic) : up(its_up) {}

    UpAxis up;
    std::string encoding; ///< Of text with no byte-order mark, as ICU calls it. Empty for UTF-8, which glTF always is.
    std::shared_ptr<FileFinder> finder; ///< Models that share one list each folder only once. It sees no later change.

    bool operator==(const LoadOptions&) const = default;
};

bool is_known_encoding(const std::string& name);

/// Reads any supported format, and finds but does not decode its images. Throws `Error` or `Cancelled`.
Model load_model(const std::filesystem::path& path, const LoadOptions& options = {}, const Task& task = {});

/// What a file in an asset folder is.
enum class FileKind : std::uint8_t {
    other,
    model,            ///< Or a damaged one.
    unreadable_model, ///< In a format that engines import and `load_model` does not read.
    project,          ///< A modelling program's own file.
};
FileKind kind_of_file(const std::filesystem::path& path);

/// By the extension, in any case. For listing folders.
bool has_model_extension(const std::filesystem::path& path);

} // namespace tbn
