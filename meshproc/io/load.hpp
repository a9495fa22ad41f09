#pragma once

#include "meshproc/io/load_options.hpp"
#include "meshproc/model.hpp"
#include "meshproc/task.hpp"

namespace tbn {

/// Reads any supported format, and finds but does not decode its images. An image gives a tile and a ball that carry it
/// as their normal map. Throws `Error` or `Cancelled`.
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
