#pragma once

#include "meshproc/io/export_job.hpp"

#include <set>

namespace tbn {

/// Throws `Error` unless a format that can be written has this extension.
void check_export_format(const std::filesystem::path& path);

/// Tells the user that these images were left out of an output.
std::string outside_images_sentence(const std::set<std::string>& names);

struct PreparedExport {
    std::vector<OutputFile> files;  ///< The model's own comes first.
    std::vector<std::string> notes; ///< Sentences on all that this model loses, and on each image whose pixels changed.
};

/// Makes the files in memory. From glTF to GLB it edits the source document, and changes only the frames. Any other
/// export is indexed and in world space, with triangles in file order within each object and material. Throws `Error`.
PreparedExport prepare_export(const ExportJob& job, const std::filesystem::path& path, const Task& task = {});

/// Also writes them, and returns the notes. Throws `Error`, and then has changed no file.
std::vector<std::string> export_model(const ExportJob& job, const std::filesystem::path& path,
                                      const Overwrite& overwrite, const Task& task = {});

} // namespace tbn
