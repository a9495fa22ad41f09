#pragma once

#include "meshproc/io/files.hpp"
#include "meshproc/pipeline.hpp"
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

} // namespace tbn
