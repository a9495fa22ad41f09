#pragma once

#include "meshproc/model.hpp"
#include "meshproc/task.hpp"

namespace tbn {

struct LoadedTextures {
    Textures textures;
    std::vector<Finding> findings; ///< "missing-texture" for images that are absent or do not decode.
};

/// Rebuilds Z in a map that stores only X and Y: in red and green, or in alpha and green. A height map in a bump slot
/// becomes a normal map. Throws `Error`.
Texture load_normal_map(const MapBinding& binding, const Task& task = {});
Texture load_color_map(const MapBinding& binding, const Task& task = {});
using LoadMap = decltype(&load_color_map);

/// The model's own maps, each image decoded once and in parallel. Images that share a name are numbered.
LoadedTextures load_normal_maps(const Model& model, const Task& task = {});
LoadedTextures load_color_maps(const Model& model, const Task& task = {});

/// Images beside the model, or in its texture folders, whose names suggest a normal map; the likeliest first.
std::vector<std::filesystem::path> suggest_normal_maps(const Model& model);

/// Every file that the model was read from or names: itself, its side files and its images.
std::vector<std::filesystem::path> input_files(const Model& model);

} // namespace tbn
