#pragma once
// Matches loose images to materials and slots, by the names that Substance, Marmoset, Unreal and Poly Haven give them.

#include "meshproc/io/load_options.hpp"

namespace tbn {

struct TextureMatches {
    Bindings bindings;
    /// A sentence for each slot that several images suit equally, where none is bound, or one to say that nothing
    /// matched.
    std::vector<std::string> problems;
};

/// An image that names no material serves a model's only material if it names the model, or if `trusts_any` says that
/// these images are all for this model.
TextureMatches match_textures(std::span<const std::string> materials, const std::filesystem::path& model,
                              std::span<const std::filesystem::path> images, bool trusts_any,
                              Green preferred = Green::up);

/// The images in a folder and two levels below it, as in "textures/4k/wood". Throws `Error` if it is no folder.
std::vector<std::filesystem::path> images_in(const std::filesystem::path& folder);

/// What bindings call the model's materials, each once.
std::vector<std::string> material_names(const Model& model);

/// Images near the model that would fill slots which are empty, or whose image is missing.
Bindings offer_textures(const Model& model, Green preferred = Green::up);

/// "'a_N.png' is the normal map of 'a'."
std::string describe_binding(const Bindings::key_type& place, const std::string& file);

/// The files of the set that this path belongs to, in order. Empty if it names no tile.
std::vector<std::filesystem::path> udim_tiles(const std::filesystem::path& path);
/// Whether a name holds "<UDIM>", or a tile's number such as ".1001.".
bool names_udim_tile(std::string_view name);
/// The name with this number in its place.
std::string with_udim_tile(std::string_view name, int tile);

} // namespace tbn
