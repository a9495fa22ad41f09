#pragma once

#include "meshproc/model.hpp"
#include "meshproc/task.hpp"

namespace tbn {

/// The input's up axis. `automatic` is Z for ASE and for blender-mesh JSON that is not marked as Y up, else Y.
enum class UpAxis : std::uint8_t { automatic, y, z };

/// Reads any supported format, and finds but does not decode its images. Throws `Error` or `Cancelled`.
Model load_model(const std::filesystem::path& path, UpAxis up = UpAxis::automatic, const Task& task = {});

/// By the extension, in any case. For listing folders.
bool has_model_extension(const std::filesystem::path& path);

} // namespace tbn
