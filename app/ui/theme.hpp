#pragma once

#include "renderer/palette.hpp"

#include <imgui.h>

#include <set>
#include <string_view>
#include <vector>

namespace tbn::ui {

inline ImVec2 im(vec2 v) {
    return {v.x, v.y};
}
inline vec2 from_im(ImVec2 v) {
    return {v.x, v.y};
}
inline ImU32 packed(Color color) {
    return IM_COL32(color.r, color.g, color.b, color.a);
}

namespace colors {
inline constexpr Color text = rgb(0xE2E5EA);
inline constexpr Color quiet = rgb(0x9AA2AE);
inline constexpr Color accent = rgb(0x7DB8F5);
inline constexpr Color chosen = rgb(0x2F5F94);
inline constexpr Color panel = rgb(0x262A31);
inline constexpr Color bar = rgb(0x181B20);
inline constexpr Color control = rgb(0x353A44);
} // namespace colors

void apply_theme(float scale);

/// The interface's fonts. They hold only the characters that have been shown, which can be of any script.
class Typefaces {
public:
    /// Asks for the text's characters, from the next frame on.
    void note(std::string_view text);
    /// Call it between frames. Returns whether the fonts were rebuilt.
    bool refresh(float scale);
    bool is_stale() const { return stale_; }

    ImFont* bold = nullptr;
    ImFont* title = nullptr;

private:
    std::set<char32_t> wanted_{U'…', U'−'};
    std::vector<std::vector<ImWchar>> ranges_; ///< ImGui keeps pointers into these.
    float scale_ = 0;
    bool stale_ = true;
};

} // namespace tbn::ui
