#pragma once

#include "meshproc/model.hpp"
#include "meshproc/task.hpp"

namespace tbn {

struct LoadedTextures {
    Textures textures;
    std::vector<Finding> findings;     ///< "missing-texture" and "height-map".
    std::optional<int> reduced_side{}; ///< The longest side that the images were reduced to, if they were.
};

/// Rebuilds Z in a map that stores only X and Y: in red and green, or in alpha and green. A height map in a bump slot
/// becomes a normal map. Throws `Error`.
Texture load_normal_map(const MapBinding& binding, const Task& task = {});
Texture load_color_map(const MapBinding& binding, const Task& task = {});
using LoadMap = decltype(&load_color_map);

/// How much memory the decoded maps of one slot may take. Past it, each gets a `Texture::loader`.
struct ImageBudget {
    std::size_t bytes = SIZE_MAX;
    bool reduces = false; ///< Then they are kept at a smaller size, for drawing. Otherwise none is decoded yet.
};

/// The model's own maps, each image decoded once and in parallel. Images that share a name are numbered. Running out of
/// memory throws.
LoadedTextures load_normal_maps(const Model& model, const Task& task = {}, const ImageBudget& budget = {},
                                Packing packing = Packing::automatic);
LoadedTextures load_color_maps(const Model& model, const Task& task = {}, const ImageBudget& budget = {});

/// The maps of any other slots, for those that some material fills. An opacity that lies in a material's colour map is
/// only named, since that is decoded with the colours.
std::map<Slot, Textures> load_other_maps(const Model& model, std::span<const Slot> slots, const Task& task = {},
                                         const ImageBudget& budget = {});

/// The files that a picture of the model is made from: itself, its side files, and its materials' maps.
std::vector<std::filesystem::path> input_files(const Model& model);

/// Those, and the images that it names and does not use.
std::vector<std::filesystem::path> named_files(const Model& model);

} // namespace tbn
