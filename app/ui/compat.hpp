#pragma once
// All that differs between the Dear ImGui versions of Debian 12 and 13, which are 1.86 and 1.90.

#include "meshproc/geometry.hpp"

#include <imgui.h>

#include <cstdint>

namespace tbn::compat {

inline ImTextureID texture_id(unsigned gl_name) {
    return (ImTextureID) static_cast<std::intptr_t>(gl_name); // A pointer in some versions and an integer in others.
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
