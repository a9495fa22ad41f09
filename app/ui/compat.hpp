#pragma once
// All that differs between the Dear ImGui versions that distributions ship, 1.86 to 1.92.

#include "meshproc/geometry.hpp"

#include <imgui.h>

#include <cstdint>

namespace tbn::compat {

inline ImTextureID texture_id(unsigned gl_name) {
    return (ImTextureID) static_cast<std::intptr_t>(gl_name); // A pointer in some versions and an integer in others.
}

/// From 1.92 the backend keeps the font texture up to date by itself.
inline constexpr bool uploads_fonts_itself = IMGUI_VERSION_NUM >= 19200;

inline void push_font(ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
    ImGui::PushFont(font, font->LegacySize);
#else
    ImGui::PushFont(font);
#endif
}

/// Input for a context that has no platform backend.
inline void feed_mouse(vec2 position, int button, bool down) {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
    io.AddMousePosEvent(position.x, position.y);
    io.AddMouseButtonEvent(button, down);
#else
    io.MousePos = {position.x, position.y};
    io.MouseDown[button] = down;
#endif
}

} // namespace tbn::compat
