#pragma once

#include "meshproc/model.hpp"
#include "meshproc/task.hpp"

namespace tbn {

struct LoadedTextures {
    Textures textures;
    std::vector<Finding> findings; ///< "missing-texture" for images that are absent or do not decode.
};

/// The model's own maps, each image decoded once and in parallel. A height map in a bump slot becomes a normal map.
LoadedTextures load_normal_maps(const Model& model, const Task& task = {});
LoadedTextures load_color_maps(const Model& model, const Task& task = {});

/// Rebuilds Z in a normal map that stores only X and Y: in red and green, or in alpha and green. Others are unchanged.
Image with_z_rebuilt(Image map);

/// Images beside the model, or in its texture folders, whose names suggest a normal map; the likeliest first.
std::vector<std::filesystem::path> suggest_normal_maps(const Model& model);

/// Every file that the model was read from or names: itself, its side files and its images.
std::vector<std::filesystem::path> input_files(const Model& model);

} // namespace tbn
