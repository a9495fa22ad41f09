#pragma once
// What travels inside the program: check textures and sample models.

#include "meshproc/image.hpp"

#include <array>
#include <filesystem>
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
    std::array<std::string_view, 3> files;   ///< The model, then any that it names.
    std::array<std::string_view, 2> setting; ///< A name and a value that show it at its best, or nothing.
};
std::span<const Sample> samples();

/// Writes its files to the user's cache folder, where they are not yet, and returns the model's path.
std::filesystem::path unpack_sample(const Sample& sample);

} // namespace tbn
