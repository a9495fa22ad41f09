#include "renderer/renderer.hpp"

#include "meshproc/memo.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/shading.hpp"
#include "renderer/gpu_mesh.hpp"
#include "renderer/smoothing.hpp"
#include "renderer/surface_values.hpp"
#include "renderer/upload_cache.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

enum Unit : std::uint8_t { color_unit, normal_unit, face_unit, chart_unit, other_unit, segment_unit, upload_unit };

/// What a pass over the surface writes.
enum class Output : std::uint8_t { mode, raw_normal, difference };

/// "#define MODE_SHADING_NORMAL" for a value named "shading-normal".
template <class Enum>
std::string define(std::string_view prefix, Enum value) {
    std::string name(name_of(value));
    std::ranges::transform(name, name.begin(),
                           [](char c) { return c == '-' ? '_' : static_cast<char>(std::toupper(c)); });
    return fmt::format("#define {}_{}\n", prefix, name);
}

std::string define_if(bool wanted, std::string_view name) {
    return wanted ? fmt::format("#define {}\n", name) : "";
}

void bind(Unit unit, GLenum shape, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(shape, texture);
    glActiveTexture(GL_TEXTURE0 + upload_unit);
}

void begin(const gl::Target& target, vec4 background) {
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glViewport(0, 0, target.size.x, target.size.y);
    glClearColor(background.r, background.g, background.b, background.a);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/// GL's rows run upward, and its smoothed edges are mixed with transparent black.
void tidy_pixels(Image& image, bool has_transparency) {
    const auto row_bytes = static_cast<std::ptrdiff_t>(image.width) * 4;
    for (auto top = image.bytes.begin(), bottom = image.bytes.end() - row_bytes; top < bottom;
         top += row_bytes, bottom -= row_bytes)
        std::swap_ranges(top, top + row_bytes, bottom);
    for (std::size_t at = 0; has_transparency && at < image.bytes.size(); at += 4)
        if (const int alpha = image.bytes[at + 3]; alpha != 0 && alpha != 255)
            for (std::size_t channel = at; channel < at + 3; ++channel)
                image.bytes[channel] =
                    static_cast<std::uint8_t>(std::min(255, (image.bytes[channel] * 255 + alpha / 2) / alpha));
}

} // namespace

struct Renderer::State {
    gl::VertexArray mesh_array, empty_array;
    std::map<std::string, gl::Program> programs;
    Memo<std::tuple<int, int, GLenum>, gl::Target> targets{4};
    UploadCache<gl::Buffer> vertices, values;
    UploadCache<GpuFaces> faces;
    UploadCache<gl::Table> face_colors;
    UploadCache<GpuWire> wires;
    UploadCache<GpuSegments> seams, borders;
    UploadCache<gl::Texture> textures;
    bool is_software = false;
    GLsync submitted = nullptr;

    void drop_stale() {
        [](auto&... caches) { (caches.drop_stale(), ...); }(vertices, values, faces, face_colors, wires, seams, borders,
                                                            textures);
    }

    Shared<gl::Target> target(ivec2 size, GLenum format) {
        return targets.get({size.x, size.y, format}, [&] { return gl::make_target(size, format); });
    }

    const gl::Program& use(std::string_view name, const std::string& defines, const Drawing& drawing,
                           const Projection& projection) {
        const std::string key = std::string(name) + defines;
        if (!programs.contains(key))
            programs.emplace(key,
                             gl::make_program(fmt::format("{}.vert", name), fmt::format("{}.frag", name), defines));
        const gl::Program& program = programs.at(key);
        glUseProgram(program);
        const GpuSpace to_gpu = gpu_space_of(*drawing.pane.arrangement, projection.space);
        gl::set(program, "to_clip", mat4(projection.to_clip * to_gpu.to_world() / to_gpu.radius));
        gl::set(program, "eye", to_gpu(projection.eye));
        gl::set(program, "picture_size", projection.size);
        gl::set(program, "pixel_scale", drawing.pixel_scale);
        return program;
    }

    /// Returns whether there is an image.
    bool bind_map(Unit unit, const Texture& map, bool is_srgb) {
        if (!map.image)
            return false;
        const gl::Texture& texture =
            textures.get({map.image}, is_srgb ? 1 : 0, 0, [&] { return gl::make_texture(*map.image, is_srgb); });
        constexpr std::array wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[static_cast<std::size_t>(map.binding.wrap_u)]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[static_cast<std::size_t>(map.binding.wrap_v)]);
        if (GLAD_GL_EXT_texture_filter_anisotropic != 0 && !is_software) // There it costs many times as much.
            glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
        bind(unit, GL_TEXTURE_2D, texture);
        return true;
    }

    void bind_vertices(const Pane& pane, Mode mode, Index bone) {
        const gl::Buffer& frames = vertices.get({pane.vertices, pane.arrangement, pane.color_maps}, 0, 0,
                                                [&] { return upload_vertices(pane); });
        const std::uint64_t variant = std::uint64_t{bone} << 8 | static_cast<unsigned>(mode);
        const gl::Buffer& painted = values.get({pane.vertices, pane.color_maps, pane.thickness}, 0, variant,
                                               [&] { return upload_vertex_values(pane, mode, bone); });
        glBindVertexArray(mesh_array);
        bind_attributes(frames, painted);
    }

    static void set_look(const gl::Program& program, const View& view, const Projection& projection) {
        gl::set(program, "to_light", projection.to_light);
        gl::set(program, "camera_up", projection.space == Space::uv ? vec3(0, 1, 0) : projection.axes[1]);
        gl::set(program, "sss_color", view.sss_color * view.sss_strength);
        gl::set(program, "difference_scale", view.difference_scale);
        std::array<vec3, palette::ramp_stops.size()> stops{};
        std::ranges::transform(palette::ramp_stops, stops.begin(), as_floats);
        gl::set(program, "ramp_stops", stops);
        gl::set(program, "miss_color", as_floats(palette::miss));
        gl::set(program, "hand_colors", std::array{as_floats(palette::left_handed), as_floats(palette::right_handed)});
        gl::set(program, "color_map", color_unit);
        gl::set(program, "normal_map", normal_unit);
        gl::set(program, "face_colors", face_unit);
        gl::set(program, "chart_colors", chart_unit);
        gl::set(program, "other_normals", other_unit);
    }

    /// Starts on what was submitted, and waits for what had been at the last call.
    void let_driver_catch_up() {
        GLsync earlier = std::exchange(submitted, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        glFlush();
        if (earlier != nullptr)
            glClientWaitSync(earlier, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(earlier);
    }

    void draw_surface(const Drawing& drawing, const Projection& projection, const Pane& pane, Output output) {
        const View& view = drawing.view;
        const Mode mode = output == Output::mode ? drawable_mode(pane, view.mode) : Mode::lit;
        const Index bone = mode == Mode::weights ? find_bone(*pane.model, view.bone) : no_index;
        const bool draft = drawing.draft && pane.mesh->face_count() > draft_faces;
        const unsigned slot = static_cast<unsigned>(view.space) * 2 + (draft ? 1 : 0);
        const GpuFaces& shown = faces.get({pane.vertices, pane.arrangement, pane.color_maps, pane.normal_maps}, slot, 0,
                                          [&] { return upload_faces(pane, view.space, draft); });
        const auto bind_face_colors = [&](Unit unit, Mode source) {
            const gl::Table& table =
                face_colors.get({pane.vertices, pane.arrangement, pane.color_maps, pane.normal_maps}, slot * 8 + unit,
                                static_cast<unsigned>(source), [&] { return upload_face_colors(pane, shown, source); });
            bind(unit, GL_TEXTURE_BUFFER, table.texture);
        };
        const bool tints_charts = view.overlays.has(Overlay::charts) && pane.charts && output != Output::raw_normal;
        if (colors_faces(mode))
            bind_face_colors(face_unit, mode);
        if (tints_charts)
            bind_face_colors(chart_unit, Mode::charts);
        bind_vertices(pane, mode, bone);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, shown.indices);

        const std::string defines = (output == Output::mode         ? define("MODE", mode)
                                     : output == Output::difference ? "#define MODE_DIFFERENCE\n"
                                                                    : "#define MODE_RAW\n") +
                                    define("RULE", pane.decoding.rule) + define("FAULT", pane.decoding.fault) +
                                    define("BLUE", pane.decoding.blue) + define("SPACE", view.space) +
                                    define_if(colors_faces(mode), "FACE_COLORS") +
                                    define_if(tints_charts, "CHART_TINT") + define_if(bone != no_index, "ONE_BONE");
        std::vector<Batch> batches = shown.batches;
        if (drawing.front_material != no_index)
            std::stable_partition(batches.begin(), batches.end(), [&](const Batch& batch) {
                return (*pane.color_maps)[batch.material].image != (*pane.color_maps)[drawing.front_material].image;
            });
        glDisable(GL_BLEND);
        for (const Batch& batch : batches) {
            const Texture& normal_map = (*pane.normal_maps)[batch.material];
            const bool is_lit = output == Output::mode && (mode == Mode::lit || mode == Mode::sss);
            const std::string maps =
                define_if(is_lit && bind_map(color_unit, (*pane.color_maps)[batch.material], true), "COLOR_MAP") +
                define_if(bind_map(normal_unit, normal_map, false), "NORMAL_MAP");
            const gl::Program& program = use("surface", defines + maps, drawing, projection);
            set_look(program, view, projection);
            const bool culls = view.space == Space::model && pane.hides_back(batch.material);
            culls ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
            gl::set(program, "texel_scale",
                    vec2(1, decoding_of(normal_map, pane.decoding).green == Green::down ? -1 : 1) *
                        normal_map.binding.strength);
            // Software GL holds a whole call's triangles in memory, and meanwhile keeps the window's own drawing
            // waiting.
            const Index most = is_software ? 1 << 16 : batch.count;
            for (Index first = batch.first, end = first + batch.count; first < end; first += most) {
                if (first != batch.first)
                    let_driver_catch_up();
                gl::set(program, "first_face", static_cast<int>(first));
                glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * std::min(most, end - first)), GL_UNSIGNED_INT,
                               reinterpret_cast<const void*>(std::size_t{first} * 3 * sizeof(Index)));
            }
        }
        glDisable(GL_CULL_FACE);
    }

    /// The texture, dimmed, behind the UV layout.
    void draw_backdrop(const Drawing& drawing, const Projection& projection) {
        const Index material =
            drawing.front_material != no_index ? drawing.front_material : drawing.pane.mesh->materials[0];
        const Texture& color_map = (*drawing.pane.color_maps)[material];
        const bool shows_color = color_map.image && color_map.binding.uv_set == 0;
        if (!bind_map(color_unit, shows_color ? color_map : (*drawing.pane.normal_maps)[material], shows_color))
            return;
        gl::set(use("backdrop", define_if(shows_color, "SRGB"), drawing, projection), "image", color_unit);
        glBindVertexArray(empty_array);
        glEnable(GL_BLEND);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }

    void draw_wire(const Drawing& drawing, const Projection& projection) {
        const Pane& pane = drawing.pane;
        const GpuWire& wire =
            wires.get({pane.vertices, pane.arrangement, pane.edges}, static_cast<unsigned>(projection.space), 0,
                      [&] { return upload_wire(pane, projection.space); });
        const gl::Program& program = use("wire", define("SPACE", projection.space), drawing, projection);
        gl::set(program, "color", as_floats(palette::wire));
        // Lines that lie closer than a few pixels would only blacken the surface.
        const float spacing =
            std::min(projection.size.x, projection.size.y) / std::sqrt(static_cast<float>(wire.count) + 1) *
            (projection.space == Space::uv ? pane.arrangement->uv_sphere : pane.arrangement->sphere).radius /
            projection.focus.radius;
        gl::set(program, "opacity", std::clamp(spacing / 5, 0.1F, 0.7F));
        glBindVertexArray(mesh_array);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, wire.indices);
        glDrawElements(GL_LINES, static_cast<GLsizei>(wire.count), GL_UNSIGNED_INT, nullptr);
    }

    void draw_segments(const Drawing& drawing, const Projection& projection, const GpuSegments& segments,
                       float opacity = 1) {
        if (segments.count == 0 || (drawing.draft && segments.count > draft_faces / 2))
            return;
        const gl::Program& program = use("segments", define("SPACE", projection.space), drawing, projection);
        bind(segment_unit, GL_TEXTURE_BUFFER, segments.table.texture);
        gl::set(program, "segments", segment_unit);
        gl::set(program, "opacity", opacity);
        glBindVertexArray(empty_array);
        glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * segments.count));
    }

    void draw_overlays(const Drawing& drawing, const Projection& projection) {
        const Pane& pane = drawing.pane;
        const View& view = drawing.view;
        const GpuSpace to_gpu = gpu_space_of(*pane.arrangement, view.space);
        const auto slot = static_cast<unsigned>(view.space);
        glEnable(GL_BLEND);
        glDepthMask(GL_FALSE);
        glDepthFunc(GL_LEQUAL);
        if (view.overlays.has(Overlay::wire) && !(drawing.draft && pane.mesh->face_count() > draft_faces))
            draw_wire(drawing, projection);
        if (!view.bare)
            draw_segments(drawing, projection, upload_segments(grid_segments(*pane.arrangement, view.space), to_gpu));
        if (view.overlays.has(Overlay::charts) && pane.charts)
            draw_segments(drawing, projection, borders.get({pane.charts, pane.arrangement}, slot, 0, [&] {
                return upload_segments(chart_borders(pane, view.space), to_gpu);
            }));
        if (view.overlays.has(Overlay::seams) && pane.seams)
            draw_segments(drawing, projection,
                          seams.get({pane.seams, pane.arrangement}, slot, view.seam_reasons.bits, [&] {
                              return upload_segments(seam_segments(pane, view.space, view.seam_reasons), to_gpu);
                          }));
        if (view.overlays.has(Overlay::axes) && !(drawing.draft && pane.mesh->face_count() > 4 * draft_faces))
            draw_segments(
                drawing, projection,
                upload_segments(axis_segments(pane, projection, view.axis_length, drawing.pixel_scale), to_gpu));
        if (drawing.marks.empty())
            return;
        const GpuSegments marks = upload_segments(drawing.marks, to_gpu);
        draw_segments(drawing, projection, marks);
        glDepthFunc(GL_GREATER);
        draw_segments(drawing, projection, marks, 0.3F);
    }
};

Renderer::Renderer() : state_(std::make_unique<State>()) {
    state_->is_software = name().find("pipe") != std::string::npos;
    glActiveTexture(GL_TEXTURE0 + upload_unit);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_DITHER);
}

Renderer::~Renderer() {
    glDeleteSync(state_->submitted);
}

std::string Renderer::name() const {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

Image Renderer::draw(const Drawing& drawing) {
    State& state = *state_;
    const View& view = drawing.view;
    const ivec2 size = drawing.size;
    const Projection projection = make_projection(view, *drawing.pane.arrangement, size);
    state.drop_stale();
    view.space == Space::uv ? glDisable(GL_DEPTH_TEST) : glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS); // Coincident faces are shaded once.

    Shared<gl::Target> other_normals;
    if (drawing.against != nullptr) {
        other_normals = state.target(size, GL_RGBA32F);
        begin(*other_normals, vec4(0));
        state.draw_surface(drawing, projection, *drawing.against, Output::raw_normal);
        bind(other_unit, GL_TEXTURE_2D, other_normals->color);
    }
    const Shared<gl::Target> drawn = state.target(size, GL_RGBA8);
    begin(*drawn, view.bare ? vec4(0) : vec4(as_floats(palette::backdrop), 1));
    if (view.space == Space::uv && !view.bare)
        state.draw_backdrop(drawing, projection);
    state.draw_surface(drawing, projection, drawing.pane,
                       drawing.against != nullptr ? Output::difference : Output::mode);
    state.draw_overlays(drawing, projection);

    Image image = make_image(size.x, size.y);
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.bytes.data());
    gl::check_errors();
    // A bare layout is used as a bake, so each pixel must stay the sample at its middle.
    if (!drawing.draft && !(view.space == Space::uv && view.bare))
        smooth_edges(image);
    tidy_pixels(image, view.bare);
    return image;
}

} // namespace tbn
