#pragma once
// Finds a saved view's inputs again, on a machine that may keep them elsewhere.

#include "app/settings/saved_view.hpp"

namespace tbn {

/// A saved view, with what was found of its inputs.
struct Reopened {
    SavedView view;
    std::filesystem::path model;                ///< Empty if it was not found.
    Settings settings;                          ///< With the paths of the images that were found.
    std::vector<std::string> missing_images;    ///< Of those that the settings name.
    std::vector<std::filesystem::path> folders; ///< Where to look.
};

/// Looks beside the model, beside the view's file, and among and beside `known` files, and prefers a matching hash.
/// `model` may be empty.
Reopened reopen(SavedView view, const std::filesystem::path& view_file, const std::filesystem::path& model,
                std::span<const std::filesystem::path> known);

/// Looks in the same places for the images that the model names and its loader did not find.
void find_missing_images(Model& model, const Reopened& reopened);

/// A sentence for each input that is absent from `now`, or differs there. The models are compared whatever their names.
std::vector<std::string> changed_inputs(const SavedView& view, std::span<const Input> now);

} // namespace tbn
