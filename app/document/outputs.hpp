#pragma once
// The files that both the commands and the menus write. Each returns sentences that the user should read, and throws
// `Error` having changed nothing. `replace` allows an existing output to be replaced; an input never is.

#include "app/document/document.hpp"
#include "meshproc/io/files.hpp"

namespace tbn {

using Remarks = std::vector<std::string>;

struct Destination {
    std::filesystem::path path;
    bool replace = false;
    std::filesystem::path view_file{}; ///< The one that the settings came from, which is an input too.
    std::filesystem::path timings_file{};

    /// It is one, or its name ends with a slash.
    bool is_folder() const;
    Overwrite overwrite(const Model& model, const Settings& settings) const;
};

/// The mesh under pipeline A, or to a PNG file its thickness.
Remarks write_mesh(Document& document, const Settings& settings, const Destination& to, const Task& task);

/// What `write_mesh` would say of a file with this extension. It writes nothing.
Remarks preview_mesh(Document& document, const Settings& settings, const std::string& extension, const Task& task);

/// Only the faces and texels around a finding.
Remarks write_spot(Document& document, const Settings& settings, const std::string& finding_id, const Destination& to,
                   const Task& task);

/// Throws `Error` unless the path has this extension, in any case.
void require_extension(const std::filesystem::path& path, std::string_view extension);

} // namespace tbn
