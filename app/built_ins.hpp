#pragma once
// What travels inside the program: check textures and sample models.

#include "meshproc/image.hpp"
#include "meshproc/split.hpp"

#include <array>
#include <filesystem>
#include <map>
#include <string_view>

namespace tbn {

inline constexpr std::array<std::string_view, 3> built_in_normal_maps{"none", "lines", "domes"};
inline constexpr std::array<std::string_view, 3> built_in_textures{"none", "arrows", "checker"};

/// A file of assets/, or a font, by its name. Empty for any other name. The build defines it.
std::string_view asset_bytes(std::string_view file_name);

/// By one of the names above, other than "none".
Image built_in_image(std::string_view name);

struct Sample {
    std::string_view title;
    std::string_view shows;
    std::vector<std::string_view> files;                     ///< The model, then any that it names.
    std::map<std::string_view, std::string_view> settings{}; ///< Those that show it at its best.

    /// Its picture's name, for `built_in_image`.
    std::string picture() const;
};
std::span<const Sample> samples();
/// One that is compared with itself under this rule switched the other way.
const Sample& sample_for(Split rule);

/// Writes its files to the user's cache folder, unless they are there already, and returns the model's path.
std::filesystem::path unpack_sample(const Sample& sample);

} // namespace tbn
