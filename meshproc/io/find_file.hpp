#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace tbn {

/// What follows the last folder in a path from any system.
std::string last_name(std::string_view written);

/// What artists call a folder of textures, inside a model's folder.
inline constexpr std::array<std::string_view, 5> texture_folder_names{"textures", "texture", "tex", "maps", "images"};

/// Whether a file lies under the model's folder or in a texture folder beside it, with all links followed.
bool is_with_model(const std::filesystem::path& file, const std::filesystem::path& model_folder);

/// Finds the regular files that a model names with paths from another machine. It lists each folder only once, and any
/// thread may use it.
class FileFinder {
public:
    /// Tries the path as written, then ever shorter tails of it in the `search_folders`, in any letter case. A network
    /// path or URL is never tried as written. Empty if there is no such file.
    std::filesystem::path find(std::string_view written, const std::filesystem::path& folder);

    /// The same, and then with each image extension.
    std::filesystem::path find_image(std::string_view written, const std::filesystem::path& folder);

    /// `folder`, and the texture folders in it and beside it.
    const std::vector<std::filesystem::path>& search_folders(const std::filesystem::path& folder);

    /// The names in a folder, by their `fold_name`.
    using Listing = std::unordered_multimap<std::string, std::string>;
    const Listing& list(const std::filesystem::path& folder);

private:
    std::filesystem::path descend(std::filesystem::path folder, std::span<const std::string> names);

    std::recursive_mutex mutex_;
    std::unordered_map<std::string, std::shared_ptr<Listing>>
        listings_; ///< By the path as asked for, and by the real one.
    std::unordered_map<std::string, std::vector<std::filesystem::path>> search_folders_;
};

} // namespace tbn
