// Hosts the interface in a GLFW window.

#include "app/ui/window.hpp"
#include "app/platform/headless.hpp"
#include "app/ui/compat.hpp"
#include "app/ui/input.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/text.hpp"
#include "renderer/gl.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

namespace tbn {
namespace {

using Window = std::unique_ptr<GLFWwindow, decltype(&glfwDestroyWindow)>;

/// Runs a call at the end of its scope.
std::shared_ptr<void> at_end(std::function<void()> call) {
    return {nullptr, [call = std::move(call)](void*) { call(); }};
}

std::string glfw_problem() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

Window make_window(ivec2 size, const char* name, GLFWwindow* shares_with = nullptr) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, name);
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, name);
    Window window(glfwCreateWindow(size.x, size.y, name, nullptr, shares_with), glfwDestroyWindow);
    if (!window)
        throw Error("", fmt::format("No OpenGL 3.3 window could be opened ({})", glfw_problem()), install_gl);
    return window;
}

float content_scale(GLFWwindow* window) {
    float scale = 1;
    glfwGetWindowContentScale(window, &scale, nullptr);
    return std::clamp(std::round(scale * 4) / 4, 1.0F, 4.0F);
}

/// From a size in the preferences to the window's own units.
float units_scale(GLFWwindow* window) {
    return std::max(content_scale(window) / pixels_per_unit(window), 1.0F);
}

void restore_and_show(GLFWwindow* window, const Preferences& preferences) {
    ivec2 size(vec2(preferences.window_size) * units_scale(window));
    ivec2 room = size;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    size = glm::max(glm::min(size, room), ivec2(640, 400));
    glfwSetWindowSizeLimits(window, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowSize(window, size.x, size.y);
    if (preferences.maximized)
        glfwMaximizeWindow(window);
    Image icon = built_in_image("icon");
    const GLFWimage image{icon.width, icon.height, icon.bytes.data()};
    glfwSetWindowIcon(window, 1, &image);
    glfwShowWindow(window);
}

void remember_size(GLFWwindow* window, Preferences& preferences) {
    preferences.maximized = glfwGetWindowAttrib(window, GLFW_MAXIMIZED) == GLFW_TRUE;
    ivec2 size;
    glfwGetWindowSize(window, &size.x, &size.y);
    if (!preferences.maximized)
        preferences.window_size = glm::max(ivec2(vec2(size) / units_scale(window)), ivec2(640, 400));
}

void upload(const gl::Texture& texture, const Image& image) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA,
                 image.bits == 8 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_SHORT, image.bytes.data());
}

Image read_window(ivec2 size) {
    Image image = make_image(size.x, size.y);
    for (int y = 0; y < size.y; ++y)
        glReadPixels(0, size.y - 1 - y, size.x, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     image.bytes.data() + std::ptrdiff_t{4} * y * size.x);
    for (std::size_t alpha = 3; alpha < image.bytes.size(); alpha += 4)
        image.bytes[alpha] = 255;
    return image;
}

/// Draws the window, unless it would look as it does already.
class Presenter {
public:
    Presenter(GLFWwindow* window, ui::Ui& ui) : window_(window), ui_(ui) {

        ui.texture_of = [this](const Shared<Image>& image) {
            const auto [entry, is_new] = small_textures_.try_emplace(image);
            if (is_new)
                upload(entry->second, *image);
            ui_.needs_redraw |= is_new;
            return compat::texture_id(entry->second);
        };
    }

    /// Returns whether anything changed.
    bool frame(InputQueue& input) {
        std::erase_if(small_textures_, [](const auto& entry) { return entry.first.expired(); });
        ui_.display_scale = content_scale(window_);
        ImGui_ImplOpenGL3_NewFrame();
        if (ui_.type.refresh(ui_.scale())) {
            ui::apply_theme(ui_.scale());
            // Only the texture: after DestroyDeviceObjects, ImGui 1.86 keeps stale buffer sizes and draws nothing.
            ImGui_ImplOpenGL3_DestroyFontsTexture();
            ImGui_ImplOpenGL3_CreateFontsTexture();
        }
        ImGui_ImplGlfw_NewFrame();
        // The interface is laid out in pixels and scales itself, so ImGui must not scale it again.
        ImGui::GetIO().DisplaySize =
            ui::im(glm::round(ui::from_im(ImGui::GetIO().DisplaySize) * pixels_per_unit(window_)));
        ImGui::GetIO().DisplayFramebufferScale = {1, 1};
        input.feed();
        ImGui::NewFrame();
        ui::draw(ui_);
        ImGui::Render();
        if (!input.empty()) // Showing a frame is what takes the time.
            return true;

        Viewer& viewer = ui_.viewer;
        if (viewer.painter.picture() != shown_[0]) {
            shown_ = {viewer.painter.picture(), shown_[0]};
            ui_.needs_redraw = true;
        }
        const std::string title =
            viewer.scene() ? printable(utf8(viewer.scene()->model->path.filename())) + " - tbnscope" : "tbnscope";
        if (std::exchange(title_, title) != title)
            glfwSetWindowTitle(window_, title.c_str());
        const std::size_t look = fingerprint(*ImGui::GetDrawData());
        const bool has_changed = std::exchange(look_, look) != look;
        const bool shoots = ui_.window_screenshot && !has_changed && ui_.dialogs.empty() && !viewer.painter.busy() &&
                            !viewer.is_updating();
        if (!std::exchange(ui_.needs_redraw, false) && !has_changed && !shoots)
            return false;
        if (shown_[0]) { // A draft is stretched.
            glBindTexture(GL_TEXTURE_2D, shown_[0]->texture);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                            shown_[0]->size == ui_.viewport.size ? GL_NEAREST : GL_LINEAR);
        }
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        if (shoots) {
            ScreenshotOrder order = *std::exchange(ui_.window_screenshot, {});
            order.window = std::make_shared<const Image>(read_window(ivec2(ui::from_im(ImGui::GetIO().DisplaySize))));
            order.window_scale = ui_.scale();
            take_screenshot(viewer, order);
        }
        glfwSwapBuffers(window_);
        return true;
    }

private:
    static std::size_t fingerprint(const ImDrawData& data) {
        std::size_t hash = 0;
        for (int i = 0; i < data.CmdListsCount; ++i) {
            const ImVector<ImDrawVert>& vertices = data.CmdLists[i]->VtxBuffer;
            hash = hash * 31 + std::hash<std::string_view>()({reinterpret_cast<const char*>(vertices.Data),
                                                              static_cast<std::size_t>(vertices.size_in_bytes())});
        }
        return hash;
    }

    GLFWwindow* window_;
    ui::Ui& ui_;

    std::map<std::weak_ptr<const Image>, gl::Texture, std::owner_less<>> small_textures_;
    std::array<Shared<Picture>, 2> shown_; ///< The GPU may still be reading the one before the latest.
    std::string title_;
    std::size_t look_ = 0;
};

void run_until_closed(GLFWwindow* window, ui::Ui& ui) {
    Presenter presenter(window, ui);
    InputQueue input(window, ui);
    constexpr int frames_to_settle = 3; // ImGui lays some things out a frame or two after their cause.
    for (int quiet_frames = 0; glfwWindowShouldClose(window) == GLFW_FALSE && !ui.wants_quit;) {
        const bool has_input = !input.empty();
        quiet_frames = presenter.frame(input) || has_input ? 0 : quiet_frames + 1;
        if (!input.empty())
            continue;
        if (quiet_frames < frames_to_settle || ui.is_animating) {
            glfwWaitEventsTimeout(quiet_frames == 0 ? 0.001 : 0.008);
            continue;
        }
        if (ui.viewer.activity() != nullptr || !ui.notice.empty() || ImGui::GetIO().WantTextInput)
            glfwWaitEventsTimeout(0.1);
        else
            glfwWaitEvents();
        quiet_frames = 1;
    }
}

} // namespace

int run_window(const Request& request, const Console& console) {
    with_assignments({}, request.assignments); // A bad flag is refused before anything opens.
    if (glfwInit() == GLFW_FALSE)
        throw Error("", fmt::format("No window can be opened ({})", glfw_problem()),
                    "With no display, use the shot command");
    const std::shared_ptr<void> glfw = at_end(glfwTerminate);
    const Window window = make_window({640, 400}, "tbnscope");
    const Window hidden = make_window({16, 16}, "painter", window.get()); // Only its context is used, by the painter.
    glfwMakeContextCurrent(window.get());
    gladLoadGL(glfwGetProcAddress);
    glfwSwapInterval(1);

    const auto painter_context = [&hidden] {
        glfwMakeContextCurrent(hidden.get());
        return at_end([] { glfwMakeContextCurrent(nullptr); });
    };
    Viewer viewer(painter_context, glfwPostEmptyEvent);
    viewer.opener.open_request(request);
    ui::Ui ui(viewer);
    restore_and_show(window.get(), viewer.preferences);

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window.get(), false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    const std::shared_ptr<void> imgui = at_end([] {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplGlfw_Shutdown();
        ImGui::DestroyContext();
    });
    run_until_closed(window.get(), ui);
    remember_size(window.get(), viewer.preferences);
    glfwHideWindow(window.get());
    // A file that was asked for is still written.
    for (viewer.update({}, false); viewer.is_writing(); viewer.update({}, false))
        glfwWaitEventsTimeout(0.05);
    for (const std::string& problem : viewer.problems)
        console.remark(problem);
    return 0;
}

} // namespace tbn
