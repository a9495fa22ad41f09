#include "renderer/pane_drawer.hpp"

#include "meshproc/memo.hpp"
#include "meshproc/shading.hpp"
#include "renderer/gpu_mesh.hpp"
#include "renderer/upload_cache.hpp"

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

namespace tbn {
namespace {

/// The first units are those of the `drawn_slots`.
enum Unit : std::uint8_t {
    color_unit,
    face_unit = drawn_slots.size(),
    chart_unit,
    other_unit,
    segment_unit,
    environment_unit,
    upload_unit
};
constexpr std::array<std::string_view, drawn_slots.size()> slot_names{"color", "normal",    "opacity", "roughness",
                                                                      "metal", "occlusion", "emission"};

/// What a pass over the surface writes.
enum class Output : std::uint8_t { mode, raw_normal, difference };

/// "#define MODE_SHADING_NORMAL" for a value named "shading-normal".
std::string define(std::string name) {
    std::ranges::transform(name, name.begin(),
                           [](char c) { return c == '-' ? '_' : static_cast<char>(std::toupper(c)); });
    return fmt::format("#define {}\n", name);
}
template <class Enum>
std::string define(std::string_view prefix, Enum value) {
    return define(fmt::format("{}_{}", prefix, name_of(value)));
}

std::string define_if(bool wanted, std::string_view name) {
    return wanted ? define(std::string(name)) : "";
}

void bind(Unit unit, GLenum shape, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(shape, texture);
    glActiveTexture(GL_TEXTURE0 + upload_unit);
}

void blend_straight_alpha() {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void begin(const gl::Target& target, vec4 background) {
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glViewport(0, 0, target.size.x, target.size.y);
    glClearColor(background.r, background.g, background.b, background.a);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

template <class Value>
std::uint64_t hash_of(const Value& value) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&value), sizeof value});
}

/// What to multiply a texel by, to get the one number that a map holds.
vec4 weights_of(Channel channel) {
    return channel == Channel::any ? vec4(vec3(1 / 3.0F), 0) : mat4(1)[static_cast<int>(channel)];
}

/// The environment turns with the light, and its horizon stays level as far as the light's pitch allows.
mat4 to_environment(const View& view) {
    const float yaw = view.light.x + (view.space == Space::model ? view.camera.yaw : 0);
    return glm::rotate(glm::rotate(mat4(1), glm::radians(view.light.y - main_light_pitch), {1, 0, 0}),
                       glm::radians(-yaw), {0, 1, 0});
}

/// Nearly opaque parts of a see-through surface are drawn with the solid ones, so that they hide what is behind them.
enum class Pass : std::uint8_t { solid, far_side, near_side };

} // namespace

struct PaneDrawer::State {
    gl::VertexArray mesh_array, empty_array;
    std::map<std::string, gl::Program> programs;
    Memo<std::tuple<int, int, GLenum>, gl::Target> targets{4};
    UploadCache<gl::Buffer> vertices, values, other_uvs;
    UploadCache<GpuFaces> faces;
    UploadCache<gl::Table> face_colors;
    UploadCache<GpuWire> wires;
    UploadCache<GpuSegments> seams, borders, axes, grids;
    UploadCache<gl::Texture> textures;
    bool is_software = false;
    GLsync submitted = nullptr;

    void drop_stale() {
        [](auto&... caches) { (caches.drop_stale(), ...); }(vertices, values, other_uvs, faces, face_colors, wires,
                                                            seams, borders, axes, grids, textures);
    }

    Shared<gl::Target> target(ivec2 size, GLenum format) {
        return targets.get({size.x, size.y, format}, [&] { return gl::make_target(size, format, true); });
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

    void bind_vertices(const Pane& pane, const Paint& paint) {
        const gl::Buffer& frames = vertices.get({pane.vertices, pane.arrangement, pane.color_maps}, 0, 0,
                                                [&] { return upload_vertices(pane); });
        const std::array<double, 4> variant{double(paint.mode), double(paint.bone), double(paint.sss_depth.is_linear),
                                            paint.sss_depth.depth};
        const gl::Buffer& painted = values.get({pane.vertices, pane.color_maps, pane.thickness}, 0, hash_of(variant),
                                               [&] { return upload_vertex_values(pane, paint); });
        const gl::Buffer* uvs =
            pane.other_maps && !pane.other_maps->empty()
                ? &other_uvs.get({pane.vertices, pane.other_maps}, 0, 0, [&] { return upload_other_uvs(pane); })
                : nullptr;
        glBindVertexArray(mesh_array);
        bind_attributes(frames, painted, uvs);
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
        gl::set(program, "tints_glow", view.sss_depth.is_linear ? 0.0F : 1.0F);
        gl::set(program, "to_environment", to_environment(view));
        gl::set(program, "environment", environment_unit);
        gl::set(program, "face_colors", face_unit);
        gl::set(program, "chart_colors", chart_unit);
        gl::set(program, "other_normals", other_unit);
    }

    /// Binds the maps that the mode reads, and returns the defines that say which they are.
    std::string bind_maps(const Pane& pane, Index material, Mode mode, bool is_cut) {
        const Texture& roughness = pane.map(Slot::roughness, material);
        std::string defines;
        for (std::size_t unit = 0; unit < drawn_slots.size(); ++unit) {
            const Slot slot = drawn_slots[unit];
            const Texture& map = pane.map(slot, material);
            const bool is_read = slot == Slot::opacity
                                     ? is_cut
                                     : slot == Slot::normal || mode == Mode::studio ||
                                           (slot == Slot::color && (mode == Mode::lit || mode == Mode::sss));
            if (!is_read || !map.image)
                continue;
            if ((slot == Slot::metal || slot == Slot::occlusion) && map.image == roughness.image &&
                map.binding.uv_set == roughness.binding.uv_set) {
                defines += define(fmt::format("{}_with_roughness", slot_names[unit]));
                continue;
            }
            // Alpha has no gamma, so an opacity there can share the colour map's texture.
            bind_map(static_cast<Unit>(unit), map,
                     slot == Slot::color || slot == Slot::emission || map.binding.channel == Channel::alpha);
            defines += define(fmt::format("{}_map", slot_names[unit]));
        }
        return defines;
    }

    static void set_material(const gl::Program& program, const Pane& pane, Index number) {
        constexpr float least_opacity = 0.12F; // What cannot be seen cannot be debugged.
        const Material& material = pane.model->materials[number];
        for (std::size_t unit = 0; unit < drawn_slots.size(); ++unit) {
            gl::set(program, fmt::format("{}_map", slot_names[unit]).c_str(), static_cast<int>(unit));
            gl::set(program, fmt::format("{}_channel", slot_names[unit]).c_str(),
                    weights_of(pane.map(drawn_slots[unit], number).binding.channel));
        }
        const auto is_lost = [&](Slot slot) { return material.map(slot) != nullptr && !pane.map(slot, number).image; };
        gl::set(program, "roughness_factor", material.roughness * (is_lost(Slot::roughness) ? 0.5F : 1));
        gl::set(program, "metal_factor", is_lost(Slot::metal) ? 0 : material.metallic);
        gl::set(program, "emission", is_lost(Slot::emission) ? vec3(0) : material.emission);
        gl::set(program, "sheen", material.sheen);
        gl::set(program, "transmission", material.transmission);
        gl::set(program, "opacity_factor", std::max(material.color.a, least_opacity));
        const Texture& normal_map = (*pane.normal_maps)[number];
        gl::set(program, "texel_scale",
                vec2(1, decoding_of(normal_map, pane.decoding).green == Green::down ? -1 : 1) *
                    normal_map.binding.strength);
        if (pane.environment)
            gl::set(program, "irradiance", pane.environment->irradiance);
    }

    /// The opacities that this pass draws of a material. Nothing if it draws none, and an empty range for a solid one.
    static std::optional<vec2> opacities_in(Pass pass, const Pane& pane, Index number, Mode mode, Output output) {
        constexpr float nearly_solid = 0.98F, barely_seen = 0.02F, any = 2;
        const Material& material = pane.model->materials[number];
        const bool has_map = pane.map(Slot::opacity, number).image != nullptr;
        const bool is_glass = mode == Mode::studio && material.transmission > 0;
        const bool blends = output == Output::mode &&
                            (is_glass || (!material.alpha_cutoff && (has_map || material.color.a < nearly_solid)));
        const float least = material.alpha_cutoff.value_or(barely_seen);
        if (pass == Pass::solid && !blends)
            return has_map ? vec2(least, any) : vec2(0);
        if (pass == Pass::solid)
            return has_map && !is_glass ? std::optional(vec2(nearly_solid, any)) : std::nullopt;
        if (!blends || (pass == Pass::far_side && pane.hides_back(number)))
            return {};
        return vec2(least, is_glass ? any : nearly_solid);
    }

    /// Starts on what was submitted, and waits for what had been at the last call.
    void let_driver_catch_up() {
        GLsync earlier = std::exchange(submitted, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        glFlush();
        if (earlier != nullptr)
            glClientWaitSync(earlier, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(earlier);
    }

    void draw_surface(const Drawing& drawing, const Projection& projection, const Pane& pane, Output output,
                      Pass pass) {
        const View& view = drawing.view;
        const Mode mode = output == Output::mode ? drawable_mode(pane, view.mode) : Mode::normal;
        const Index bone = mode == Mode::weights ? find_bone(*pane.model, view.bone) : no_index;
        const bool draft = drawing.draft && pane.mesh->face_count() > draft_faces;
        const unsigned slot = static_cast<unsigned>(view.space) * 2 + (draft ? 1 : 0);
        const GpuFaces& shown =
            faces.get({pane.vertices, pane.arrangement, pane.color_maps, pane.normal_maps, pane.other_maps}, slot, 0,
                      [&] { return upload_faces(pane, view.space, draft); });
        const auto bind_face_colors = [&](Unit unit, Mode source) {
            const gl::Table& table = face_colors.get(
                {pane.vertices, pane.arrangement, pane.color_maps, pane.normal_maps, pane.other_maps}, slot * 16 + unit,
                static_cast<unsigned>(source), [&] { return upload_face_colors(pane, shown, source); });
            bind(unit, GL_TEXTURE_BUFFER, table.texture);
        };
        const bool tints_charts = view.overlays.has(Overlay::charts) && pane.charts && output != Output::raw_normal;
        if (colors_faces(mode))
            bind_face_colors(face_unit, mode);
        if (tints_charts)
            bind_face_colors(chart_unit, Mode::charts);
        if (mode == Mode::studio || mode == Mode::chrome)
            bind(environment_unit, GL_TEXTURE_2D,
                 textures.get({pane.environment}, 0, 0, [&] { return gl::make_texture(pane.environment->levels); }));
        bind_vertices(pane, {mode, bone, view.sss_depth});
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
        pass == Pass::solid ? glDisable(GL_BLEND) : glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        glCullFace(pass == Pass::far_side ? GL_FRONT : GL_BACK);
        for (const Batch& batch : batches) {
            const std::optional<vec2> opacities =
                view.space == Space::uv ? vec2(0) : opacities_in(pass, pane, batch.material, mode, output);
            if (!opacities)
                continue;
            const bool is_cut = *opacities != vec2(0);
            const gl::Program& program = use("surface",
                                             defines + bind_maps(pane, batch.material, mode, is_cut) +
                                                 define_if(is_cut, "CUT") + define_if(pass != Pass::solid, "BLENDED"),
                                             drawing, projection);
            set_look(program, view, projection);
            set_material(program, pane, batch.material);
            gl::set(program, "drawn_opacities", *opacities);
            const bool culls = pass != Pass::solid || (view.space == Space::model && pane.hides_back(batch.material));
            culls ? glEnable(GL_CULL_FACE) : glDisable(GL_CULL_FACE);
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
        blend_straight_alpha();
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

    void draw_grid(const Drawing& drawing, const Projection& projection) {
        const Shared<Arrangement>& arrangement = drawing.pane.arrangement;
        const Space space = projection.space;
        blend_straight_alpha();
        draw_segments(drawing, projection, grids.get({arrangement}, static_cast<unsigned>(space), 0, [&] {
            return upload_segments(grid_segments(*arrangement, space), gpu_space_of(*arrangement, space));
        }));
    }

    void draw_overlays(const Drawing& drawing, const Projection& projection) {
        const Pane& pane = drawing.pane;
        const View& view = drawing.view;
        const GpuSpace to_gpu = gpu_space_of(*pane.arrangement, view.space);
        const auto slot = static_cast<unsigned>(view.space);
        blend_straight_alpha();
        glDepthFunc(GL_LEQUAL);
        if (view.overlays.has(Overlay::wire) && !(drawing.draft && pane.mesh->face_count() > draft_faces))
            draw_wire(drawing, projection);

        if (view.overlays.has(Overlay::charts) && pane.charts)
            draw_segments(drawing, projection, borders.get({pane.charts, pane.arrangement}, slot, 0, [&] {
                return upload_segments(chart_borders(pane, view.space), to_gpu);
            }));
        if (view.overlays.has(Overlay::seams) && pane.seams)
            draw_segments(drawing, projection,
                          seams.get({pane.seams, pane.arrangement}, slot, view.seam_reasons.bits, [&] {
                              return upload_segments(seam_segments(pane, view.space, view.seam_reasons), to_gpu);
                          }));
        if (view.overlays.has(Overlay::axes) && !(drawing.draft && pane.mesh->face_count() > 4 * draft_faces)) {
            const AxisLayout layout(projection,
                                    view.space == Space::uv ? pane.arrangement->uv_sphere : pane.arrangement->sphere,
                                    view.axis_length, drawing.pixel_scale);
            draw_segments(drawing, projection, axes.get({pane.frames, pane.arrangement}, slot, hash_of(layout), [&] {
                return upload_segments(axis_segments(pane, view.space, layout), to_gpu);
            }));
        }
        if (drawing.marks.empty())
            return;
        const GpuSegments marks = upload_segments(drawing.marks, to_gpu);
        draw_segments(drawing, projection, marks);
        glDepthFunc(GL_GREATER);
        draw_segments(drawing, projection, marks, 0.3F);
    }
};

PaneDrawer::PaneDrawer() : state_(std::make_unique<State>()) {
    state_->is_software = std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).find("pipe") !=
                          std::string_view::npos;
    glDisable(GL_DITHER);
}

PaneDrawer::~PaneDrawer() {
    glDeleteSync(state_->submitted);
}

Shared<gl::Target> PaneDrawer::draw(const Drawing& drawing) {
    State& state = *state_;
    const View& view = drawing.view;
    const ivec2 size = drawing.area.size;
    const Projection projection = make_projection(view, *drawing.pane.arrangement, size);
    state.drop_stale();
    glActiveTexture(GL_TEXTURE0 + upload_unit);
    view.space == Space::uv ? glDisable(GL_DEPTH_TEST) : glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS); // Coincident faces are shaded once.

    Shared<gl::Target> other_normals;
    if (drawing.against != nullptr) {
        other_normals = state.target(size, GL_RGBA32F);
        begin(*other_normals, vec4(0));
        state.draw_surface(drawing, projection, *drawing.against, Output::raw_normal, Pass::solid);
        bind(other_unit, GL_TEXTURE_2D, other_normals->color);
    }
    Shared<gl::Target> drawn = state.target(size, GL_RGBA8);
    begin(*drawn, view.bare ? vec4(0) : vec4(as_floats(palette::backdrop), 1));
    if (view.space == Space::uv && !view.bare)
        state.draw_backdrop(drawing, projection);
    state.draw_surface(drawing, projection, drawing.pane,
                       drawing.against != nullptr ? Output::difference : Output::mode, Pass::solid);
    glDepthMask(GL_FALSE);
    if (!view.bare)
        state.draw_grid(drawing, projection);
    if (view.space == Space::model && drawing.against == nullptr)
        for (const Pass pass : {Pass::far_side, Pass::near_side})
            state.draw_surface(drawing, projection, drawing.pane, Output::mode, pass);
    state.draw_overlays(drawing, projection);
    return drawn;
}

} // namespace tbn
