#pragma once

#include "app/ui/ui.hpp"

#include <deque>

struct GLFWwindow;

namespace tbn {

/// How many pixels one unit of the window's size and of the pointer's position is: 1 on X11, and the display's scale on
/// Wayland.
float pixels_per_unit(GLFWwindow* window);

/// Hands the window's events to the interface in order, one change a frame. ImGui 1.86 only looks at the state of the
/// devices, so it would miss a click, a drag or a key that is over within one frame, and software GL has slow frames.
class InputQueue {
public:
    /// Takes over the window's callbacks and its user pointer.
    InputQueue(GLFWwindow* window, ui::Ui& ui);
    ~InputQueue();
    InputQueue(const InputQueue&) = delete;
    InputQueue& operator=(const InputQueue&) = delete;

    /// Call it just before `ImGui::NewFrame`.
    void feed();
    bool empty() const { return events_.empty(); }

private:
    /// A run of `motion`, or of `text`, fits in one frame.
    enum class Kind : std::uint8_t { motion, text, change };

    static void add(GLFWwindow* window, Kind kind, std::function<void(InputQueue&)> apply);

    GLFWwindow* window_;
    ui::Ui& ui_;
    std::deque<std::pair<Kind, std::function<void(InputQueue&)>>> events_;
    vec2 pointer_{0};
    bool is_inside_ = false;
    std::array<bool, 3> buttons_{};
};

} // namespace tbn
