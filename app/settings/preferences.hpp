#pragma once

#include "meshproc/geometry.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace tbn {

/// What the window remembers. Sizes are before display scaling.
struct Preferences {
    ivec2 window_size{1440, 860};
    bool maximized = false;
    float zoom = 1; ///< Of the interface, on top of the display's own scale.
    float left_width = 270;
    float right_width = 290;
    bool left_shown = true;
    bool right_shown = true;
    std::map<std::string, bool> sections{};      ///< Whether each is unfolded, where the user changed that.
    std::vector<std::filesystem::path> recent{}; ///< Models and images, absolute, the latest first.

    bool operator==(const Preferences&) const = default;
};

/// Whatever is missing, damaged or out of range takes its default.
Preferences load_preferences();

/// Stores what differs from `before`, and keeps whatever another window or a later release has stored meanwhile.
/// Throws `Error`.
void save_preferences(const Preferences& preferences, const Preferences& before);

void add_recent(Preferences& preferences, const std::filesystem::path& file);

} // namespace tbn
