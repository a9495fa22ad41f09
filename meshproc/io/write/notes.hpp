#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace tbn::writing {

/// What an export did to an image.
enum class ImageFate : std::uint8_t {
    outside,
    unreadable,
    kept_unread,
    green_inverted,
    made_from_heights,
    blue_filled,
    channels_moved,
    saved_as_png,
};

/// What the user must be told about an export.
struct Notes {
    std::set<std::string> lost; ///< What this model has and the export does not, such as "tangents".
    std::map<ImageFate, std::set<std::string>> images;
    std::vector<std::string> sentences;
};

std::vector<std::string> as_sentences(const Notes& notes, std::string_view format_name);

} // namespace tbn::writing
