#pragma once
// Finds a saved view's inputs again, on a machine that may keep them elsewhere.

#include "app/settings/saved_view.hpp"

namespace tbn {

/// A saved view, with what was found of its inputs.
struct Reopened {
    SavedView view;
    std::filesystem::path model;             ///< Empty if it was not found.
    Settings settings;                       ///< With the paths of the images that were found.
    std::vector<std::string> missing_images; ///< Of those that the settings name.
    /// Those of the missing images that were found, but where a stranger's view must not reach unasked.
    std::map<std::string, std::filesystem::path> outside_images{};
    std::vector<std::filesystem::path> folders{}; ///< Where to look. The first is the model's, once that is found.
    std::filesystem::path view_file{};
    std::vector<std::filesystem::path> recent{}, named{};
};

/// Looks beside the model, beside the view's file, and beside the files that the user has `named` with it or opened
/// recently, and prefers a matching hash. `model` may be empty. A view never switches on `outside_images` by itself.
Reopened reopen(SavedView view, const std::filesystem::path& view_file, const std::filesystem::path& model,
                std::span<const std::filesystem::path> recent, std::span<const std::filesystem::path> named = {});

/// Looks in the same places for the images that the model names and its loader did not find. An image that the
/// model names outside its folders is no longer `is_outside` if the view has its hash, since its author had that image.
void find_missing_images(Model& model, const Reopened& reopened);

/// A sentence for each input that is absent from `now`, or differs there. The models are compared whatever their names.
std::vector<std::string> changed_inputs(const SavedView& view, std::span<const Input> now);

} // namespace tbn
