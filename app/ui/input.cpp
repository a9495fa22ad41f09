#include "app/ui/input.hpp"

#include "app/ui/compat.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>

namespace tbn {
namespace {

std::string key_name(int key, int modifiers) {
    const char* printed = glfwGetKeyName(key, 0);
    std::string name = key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12           ? fmt::format("F{}", key - GLFW_KEY_F1 + 1)
                       : key == GLFW_KEY_ESCAPE                            ? "Escape"
                       : key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER ? "Enter"
                       : key == GLFW_KEY_HOME                              ? "Home"
                       : printed != nullptr && std::isalpha(static_cast<unsigned char>(printed[0])) != 0
                           ? std::string(1, static_cast<char>(std::toupper(printed[0])))
                       : key > GLFW_KEY_SPACE && key <= GLFW_KEY_Z
                           ? std::string(1, static_cast<char>(key)) // By its place on a US keyboard.
                           : "other";
    const auto held = [&](int bit, const char* word) { return (modifiers & bit) != 0 ? word : ""; };
    return fmt::format("{}{}{}{}", held(GLFW_MOD_CONTROL, "Ctrl+"), held(GLFW_MOD_ALT, "Alt+"),
                       held(GLFW_MOD_SHIFT, "Shift+"), name);
}

} // namespace

float pixels_per_unit(GLFWwindow* window) {
    int units = 0, pixels = 0;
    glfwGetWindowSize(window, &units, nullptr);
    glfwGetFramebufferSize(window, &pixels, nullptr);
    return units > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(units) : 1;
}

InputQueue::InputQueue(GLFWwindow* window, ui::Ui& ui) : window_(window), ui_(ui) {
    glfwSetWindowUserPointer(window, this);
    glm::dvec2 start;
    glfwGetCursorPos(window, &start.x, &start.y);
    pointer_ = start;
    is_inside_ = glfwGetWindowAttrib(window, GLFW_HOVERED) == GLFW_TRUE;
    glfwSetCursorPosCallback(window, [](GLFWwindow* own, double x, double y) {
        add(own, Kind::motion, [=](InputQueue& queue) { queue.pointer_ = vec2(x, y); });
    });
    glfwSetCursorEnterCallback(window, [](GLFWwindow* own, int entered) {
        add(own, Kind::motion, [=](InputQueue& queue) {
            queue.is_inside_ = entered == GLFW_TRUE;
            ImGui_ImplGlfw_CursorEnterCallback(own, entered);
        });
    });
    glfwSetScrollCallback(window, [](GLFWwindow* own, double x, double y) {
        add(own, Kind::motion, [=](InputQueue&) { ImGui_ImplGlfw_ScrollCallback(own, x, y); });
    });
    glfwSetMouseButtonCallback(window, [](GLFWwindow* own, int button, int action, int) {
        add(own, Kind::change, [=](InputQueue& queue) {
            if (button < std::ssize(queue.buttons_))
                queue.buttons_[static_cast<std::size_t>(button)] = action == GLFW_PRESS;
        });
    });
    glfwSetKeyCallback(window, [](GLFWwindow* own, int key, int scancode, int action, int modifiers) {
        if (action == GLFW_REPEAT || key == GLFW_KEY_UNKNOWN) // ImGui repeats keys by itself.
            return;
        add(own, Kind::change, [=](InputQueue& queue) {
            ImGui_ImplGlfw_KeyCallback(own, key, scancode, action, modifiers);
            if (action == GLFW_PRESS)
                press_key(queue.ui_, key_name(key, modifiers));
        });
    });
    glfwSetCharCallback(window, [](GLFWwindow* own, unsigned character) {
        add(own, Kind::text, [=](InputQueue& queue) {
            ImGui_ImplGlfw_CharCallback(own, character);
            if (character == '?')
                press_key(queue.ui_, "?");
        });
    });
    glfwSetDropCallback(window, [](GLFWwindow* own, int count, const char** paths) {
        add(own, Kind::change, [files = std::vector<std::filesystem::path>(paths, paths + count)](InputQueue& queue) {
            drop_files(queue.ui_, files, queue.pointer_ * pixels_per_unit(queue.window_));
        });
    });
    glfwSetWindowRefreshCallback(window, [](GLFWwindow* own) {
        add(own, Kind::motion, [](InputQueue& queue) { queue.ui_.needs_redraw = true; });
    });
}

InputQueue::~InputQueue() {
    glfwSetWindowUserPointer(window_, nullptr);
}

void InputQueue::add(GLFWwindow* window, Kind kind, std::function<void(InputQueue&)> apply) {
    if (auto* queue = static_cast<InputQueue*>(glfwGetWindowUserPointer(window)))
        queue->events_.emplace_back(kind, std::move(apply));
}

void InputQueue::feed() {
    for (bool goes_on = !events_.empty(); goes_on;) {
        const auto [kind, apply] = std::move(events_.front());
        events_.pop_front();
        apply(*this);
        goes_on = kind != Kind::change && !events_.empty() && events_.front().first == kind;
    }
    const bool is_ours = is_inside_ || std::ranges::count(buttons_, true) > 0; // A drag goes on outside.
    for (std::size_t button = 0; button < buttons_.size(); ++button)
        compat::feed_mouse(is_ours ? pointer_ * pixels_per_unit(window_) : vec2(-FLT_MAX), static_cast<int>(button),
                           buttons_[button]);
}

} // namespace tbn
