#include "app/platform/headless.hpp"

#include "meshproc/error.hpp"

#include <glad/egl.h>
#include <glad/gl.h>

#include <array>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace tbn {
namespace {

/// Graphics cards first, unless the user wants none, and then Mesa's platform that needs none.
std::vector<EGLDisplay> displays() {
    std::vector<EGLDisplay> found;
    if (gladLoaderLoadEGL(EGL_NO_DISPLAY) == 0 || eglGetPlatformDisplayEXT == nullptr)
        return found;
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    const char* software = std::getenv("LIBGL_ALWAYS_SOFTWARE");
    const std::string_view wish = software != nullptr ? software : "0";
    if (eglQueryDevicesEXT != nullptr && (wish.empty() || wish == "0" || wish == "false"))
        eglQueryDevicesEXT(devices.size(), devices.data(), &count);
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i)
        found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
    found.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
    return found;
}

} // namespace

const char* const install_gl =
    "Install your graphics driver, or software GL: on Debian, the packages libegl1, libgl1 and libgl1-mesa-dri";

std::shared_ptr<void> make_headless_context() {
    constexpr std::array<EGLint, 7> wanted{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    for (EGLDisplay display : displays()) {
        // glad learns the version, and so which functions there are, only from an initialised display.
        if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
            gladLoaderLoadEGL(display) == 0 || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE)
            continue;
        EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, wanted.data());
        if (context == EGL_NO_CONTEXT)
            continue;
        std::shared_ptr<void> owner(context, [display](EGLContext own) {
            eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
            eglDestroyContext(display, own);
        });
        if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE &&
            gladLoadGL(eglGetProcAddress) != 0)
            return owner;
    }
    throw Error("", "No OpenGL 3.3 is available through EGL", install_gl);
}

} // namespace tbn
