#pragma once

#include "meshproc/io/files.hpp"
#include "meshproc/placement.hpp"
#include "meshproc/weld.hpp"

#include <set>

namespace tbn {

/// A processed mesh, and what to write with it.
struct ExportJob {
    const Model& model; ///< For names, materials and bones.
    const Mesh& mesh;   ///< The model's, or a recut copy.
    const Frames& frames;
    const Vertices& vertices;
    std::span<const Placement> placements; ///< One for each object.
    const Textures& color_maps; ///< One that is not decoded is read from its binding, and only if it must change.
    const Textures& normal_maps;
    Green green = Green::up;            ///< Of the normal maps.
    bool own_bitangent = false;         ///< Write `_BITANGENT`.
    std::span<const float> thickness{}; ///< For each vertex, in model units. Written as `_THICKNESS`.
    std::span<const float> thinness{};  ///< For each vertex, 0 to 1. Written as grey vertex colours.
    Index bones = 4;                    ///< Influences for each vertex.
    Engine engine = Engine::none;       ///< Normal maps are written with the green that it expects of the format.
    bool outside_images = false;        ///< Allows images that are `is_outside`.
};

/// Throws `Error` unless the extension is .glb, .obj or .json.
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
