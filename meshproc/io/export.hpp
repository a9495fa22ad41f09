#pragma once

#include "meshproc/io/files.hpp"
#include "meshproc/placement.hpp"
#include "meshproc/weld.hpp"

namespace tbn {

/// A processed mesh, and what to write with it.
struct ExportJob {
    const Model& model; ///< For names, materials and bones.
    const Mesh& mesh;   ///< The model's, or a recut copy.
    const Frames& frames;
    const Vertices& vertices;
    std::span<const Placement> placements; ///< One for each object.
    const Textures& color_maps;            ///< Only those with an image are written.
    const Textures& normal_maps;
    Green green = Green::up;            ///< Of the normal maps. They are written green up.
    bool own_bitangent = false;         ///< Write `_BITANGENT`.
    std::span<const float> thickness{}; ///< For each vertex, in model units. Written as `_THICKNESS`.
    std::span<const float> thinness{};  ///< For each vertex, 0 to 1. Written as grey vertex colours.
    Index bones = 4;                    ///< Influences for each vertex.
};

/// Throws `Error` unless the extension is .glb, .obj or .json.
void check_export_format(const std::filesystem::path& path);

/// Writes it indexed, in world space, with triangles in file order within each object and material. Returns a sentence
/// for each thing that the format cannot hold. Throws `Error`, and then has changed no file.
std::vector<std::string> export_model(const ExportJob& job, const std::filesystem::path& path,
                                      const Overwrite& overwrite, const Task& task = {});

} // namespace tbn
