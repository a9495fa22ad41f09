// Windows has no GL without a window, so this makes one that is never shown.

#include "app/platform/headless.hpp"

#include "meshproc/error.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>

namespace tbn {

const char* const install_gl = "Install or update the driver of your graphics card";

std::shared_ptr<void> make_headless_context() {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    // GLFW is not terminated, as that would unload opengl32.dll, which glad's functions point into.
    std::shared_ptr<GLFWwindow> window(glfwCreateWindow(16, 16, "tbnscope", nullptr, nullptr), glfwDestroyWindow);
    if (!window)
        throw Error("", "No OpenGL 3.3 is available", install_gl);
    glfwMakeContextCurrent(window.get());
    gladLoadGL(glfwGetProcAddress);
    return window;
}

} // namespace tbn
