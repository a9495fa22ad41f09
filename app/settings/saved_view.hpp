#pragma once
// A view that can be posted: every setting, and each input by name and hash, with no directory anywhere.

#include "app/settings/settings.hpp"

namespace tbn {

struct Input {
    std::string name;
    std::string hash; ///< XXH3, 64 bits, in hexadecimal. Empty if the file could not be read.

    bool operator==(const Input&) const = default;
};

struct SavedView {
    static constexpr int version = 2;

    Settings settings{};         ///< Image files are named without their folders.
    std::vector<Input> inputs{}; ///< The model first.
    std::string renderer{};
    /// For each image that the settings name, in order. Empty unless several inputs share a name.
    std::vector<std::string> image_hashes{};

    bool operator==(const SavedView&) const = default;
};

std::string hash_of_file(const std::filesystem::path& path);
std::vector<Input> describe_inputs(std::span<const std::filesystem::path> files);
SavedView make_saved_view(Settings settings, std::vector<Input> inputs, std::string renderer);

std::string as_json(const SavedView& view);
/// Throws `Error`, naming `name`, for a view that is damaged or from a newer release.
SavedView parse_saved_view(std::string_view json, const std::string& name);

/// A PNG that carries the view.
std::string encode_screenshot(const Image& picture, const SavedView& view);

/// The view in a screenshot or a JSON file; nothing if it is an image or a JSON file of another kind. Throws `Error`.
std::optional<SavedView> read_saved_view(const std::filesystem::path& path);

/// The same, but a file with no view is an error.
SavedView require_saved_view(const std::filesystem::path& path);

} // namespace tbn
