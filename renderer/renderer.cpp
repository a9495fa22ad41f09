// Puts panes and labels together on the GPU.

#include "renderer/renderer.hpp"

#include "renderer/pane_drawer.hpp"

#include <list>
#include <map>

namespace tbn {
namespace {

/// A target that pictures are drawn on in turn.
struct Sheet {
    gl::Target target;
    std::weak_ptr<const Picture> picture{};
};

void unpremultiply(Image& image) {
    for (std::size_t at = 0; at < image.bytes.size(); at += 4)
        if (const int alpha = image.bytes[at + 3]; alpha != 0 && alpha != 255)
            for (std::size_t channel = at; channel < at + 3; ++channel)
                image.bytes[channel] =
                    static_cast<std::uint8_t>(std::min(255, (image.bytes[channel] * 255 + alpha / 2) / alpha));
}

} // namespace

struct Renderer::State {
    PaneDrawer panes;
    gl::VertexArray empty_array;
    std::array<std::optional<gl::Program>, 2> programs; ///< The second smooths edges.
    std::list<Sheet> sheets;                            ///< The first is being drawn on.
    std::map<std::tuple<std::string, int, int>, gl::Texture> labels, earlier_labels;

    void use_sheet(const Rect& clip) const {
        const gl::Target& target = sheets.front().target;
        glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
        glViewport(0, 0, target.size.x, target.size.y);
        glDisable(GL_DEPTH_TEST);
        glEnable(GL_SCISSOR_TEST);
        glScissor(clip.at.x, clip.at.y, clip.size.x, clip.size.y);
    }

    /// `from` and `to` are where the texture's first and last corners go.
    void copy(GLuint texture, ivec2 from, ivec2 to, const Rect& clip, bool smooths) {
        std::optional<gl::Program>& program = programs[smooths ? 1 : 0];
        if (!program)
            program = gl::make_program("compose.vert", "compose.frag", smooths ? "#define SMOOTH\n" : "");
        use_sheet(clip);
        glUseProgram(*program);
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_2D, texture);
        const vec2 size = sheets.front().target.size;
        gl::set(*program, "rectangle", vec4(vec2(from) / size, vec2(to) / size) * 2.0F - 1.0F);
        gl::set(*program, "image_size", vec2(glm::abs(to - from)));
        glBindVertexArray(empty_array);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        glDisable(GL_SCISSOR_TEST);
    }
};

Renderer::Renderer() : state_(std::make_unique<State>()) {}
Renderer::~Renderer() = default;

std::string Renderer::name() const {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

void Renderer::begin(ivec2 size, Color background) {
    std::list<Sheet>& sheets = state_->sheets;
    sheets.remove_if([&](const Sheet& sheet) { return sheet.picture.expired() && sheet.target.size != size; });
    const auto free = std::ranges::find_if(sheets, [](const Sheet& sheet) { return sheet.picture.expired(); });
    if (free == sheets.end())
        sheets.push_front({gl::make_target(size, GL_RGBA8, false)});
    else
        sheets.splice(sheets.begin(), sheets, free);
    state_->earlier_labels = std::exchange(state_->labels, {});
    fill({{0, 0}, size}, background);
}

void Renderer::fill(const Rect& area, Color color) {
    const vec4 floats = vec4(color) / 255.0F;
    state_->use_sheet(area);
    if (area.size == state_->sheets.front().target.size) // A clipped clear costs software GL a shader.
        glDisable(GL_SCISSOR_TEST);
    glClearColor(floats.r, floats.g, floats.b, floats.a);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

void Renderer::draw(const Drawing& drawing) {
    const Shared<gl::Target> pane = state_->panes.draw(drawing);
    // A bare layout is used as a bake, so each pixel must stay the sample at its middle.
    const bool smooths = !drawing.draft && !(drawing.view.space == Space::uv && drawing.view.bare);
    const Rect& area = drawing.area;
    glDisable(GL_BLEND);
    state_->copy(pane->color, {area.at.x, area.end().y}, {area.end().x, area.at.y}, drawing.shown, smooths);
}

void Renderer::label(const Rect& area, const std::string& key, const std::function<void(Image&)>& paint) {
    if (area.size.x < 1 || area.size.y < 1)
        return;
    const std::tuple whole_key(key, area.size.x, area.size.y);
    state_->labels.insert(state_->earlier_labels.extract(whole_key));
    const auto [entry, is_new] = state_->labels.try_emplace(whole_key);
    if (is_new) {
        Image image = make_image(area.size.x, area.size.y);
        paint(image);
        glBindTexture(GL_TEXTURE_2D, entry->second);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     image.bytes.data());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    state_->copy(entry->second, area.at, area.end(), area, false);
}

Shared<Picture> Renderer::finish() {
    glFinish();
    gl::check_errors();
    Sheet& sheet = state_->sheets.front();
    auto picture = std::make_shared<const Picture>(Picture{sheet.target.color, sheet.target.size});
    sheet.picture = picture;
    return picture;
}

Image Renderer::read(const Picture& picture) {
    const auto sheet =
        std::ranges::find(state_->sheets, picture.texture, [](const Sheet& it) { return GLuint{it.target.color}; });
    Image image = make_image(picture.size.x, picture.size.y);
    glBindFramebuffer(GL_FRAMEBUFFER, sheet->target.framebuffer);
    glReadPixels(0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE, image.bytes.data());
    gl::check_errors();
    unpremultiply(image);
    return image;
}

} // namespace tbn
