#pragma once

#include "app/platform/fonts.hpp"
#include "app/viewer/worker.hpp"
#include "renderer/palette.hpp"

#include <imgui.h>

#include <map>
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
inline constexpr Color good = rgb(0x6FD39A);
inline constexpr Color chosen = rgb(0x2F5F94);
inline constexpr Color panel = rgb(0x262A31);
inline constexpr Color bar = rgb(0x181B20);
inline constexpr Color control = rgb(0x353A44);
} // namespace colors

void apply_theme(float scale);

/// The interface's fonts. They hold only the characters that have been shown, which can be of any script.
class Typefaces {
public:
    explicit Typefaces(Inbox& inbox);

    /// Asks for the text's characters. They appear once a font has been found for them.
    void note(std::string_view text);
    /// Call it between frames. Returns whether the fonts were rebuilt.
    bool refresh(float scale);
    bool is_stale() const { return stale_; }
    bool is_searching() const { return finder_.busy(); }

    ImFont* bold = nullptr;
    ImFont* caption = nullptr;
    ImFont* title = nullptr;

private:
    using Fonts = std::map<char32_t, std::array<FontFile, 2>>; ///< Regular and bold.

    Inbox& inbox_;
    std::set<char32_t> wanted_;
    Fonts found_;
    std::vector<std::vector<ImWchar>> ranges_; ///< ImGui keeps pointers into these.
    float scale_ = 0;
    bool stale_ = true;
    Worker finder_; ///< The first search of the machine's fonts can take seconds.
};

} // namespace tbn::ui
