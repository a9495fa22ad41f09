#include "app/picture/annotations.hpp"

#include "app/picture/legends.hpp"
#include "app/picture/selection.hpp"
#include "app/settings/labels.hpp"
#include "app/words.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace tbn {
namespace {

constexpr Color plate = rgb(0x121418, 215);
constexpr Color quiet = rgb(0xA3AAB5);
constexpr Color accent = rgb(0x7DB8F5);

/// A label on a dark plate. `key` must tell it from every other of its size.
void draw_plate(Renderer& renderer, vec2 at, vec2 size, const std::string& key, float scale,
                const std::function<void(Image&)>& draw) {
    renderer.label({ivec2(glm::round(at)), ivec2(glm::round(size))}, fmt::format("{} {}", scale, key),
                   [&](Image& image) {
                       fill_rect(image, {{0, 0}, {image.width, image.height}}, plate, 5 * scale);
                       draw(image);
                   });
}

std::string detail_of(const Scene& scene, const Variant& variant) {
    const std::size_t own = variant.pane.vertices->values.size(),
                      first = first_pane(scene).pane.vertices->values.size();
    if (!variant.difference)
        return with_commas(own) + " vertices";
    const Difference& difference = *variant.difference;
    const std::size_t gap = std::max(own, first) - std::min(own, first);
    const std::string vertices = gap == 0 ? ""
                                          : fmt::format(", {} {} {}", with_commas(gap), own > first ? "more" : "fewer",
                                                        gap == 1 ? "vertex" : "vertices");
    if (!difference.is_visible())
        return (gap == 0 ? "same" : "same shading") + vertices;
    return difference.mean < 0.1F
               ? fmt::format("differs by up to {:.0f}° in places{}", difference.max, vertices)
               : fmt::format("differs by {:.1f}°, up to {:.0f}°{}", difference.mean, difference.max, vertices);
}

void draw_pipeline_label(Renderer& renderer, const Scene& scene, vec2 at, float room, std::string_view tag,
                         const Variant& variant, float scale) {
    const TextStyle name{.size = 16 * scale, .bold = true};
    const TextStyle count{.size = 16 * scale,
                          .color =
                              variant.difference && variant.difference->is_visible() ? palette::difference : quiet};
    const std::string detail = detail_of(scene, variant);
    const float gap = 9 * scale;
    const float tag_width = tag.empty() ? 0 : text_width(tag, name) + gap;
    const float name_width = std::min(text_width(variant.label, name), room - tag_width - 2 * gap);
    const float count_width = std::min(text_width(detail, count), room - 2 * gap);
    if (room - tag_width < 40 * scale)
        return;
    const bool one_line = scene.compare == Compare::off && name_width + count_width + 3 * gap <= room;
    const float width = one_line ? name_width + gap + count_width : std::max(tag_width + name_width, count_width);
    draw_plate(renderer, at, {width + 2 * gap, (one_line ? 26.0F : 44.0F) * scale},
               std::string(tag) + variant.label + detail, scale, [&](Image& image) {
                   const vec2 pen(gap, 5 * scale);
                   draw_text(image, pen, tag, {name.size, accent, true});
                   draw_text(image, pen + vec2(tag_width, 0), variant.label, name, name_width);
                   draw_text(image, pen + (one_line ? vec2(name_width + gap, 0) : vec2(0, 18 * scale)), detail, count,
                             count_width);
               });
}

std::string key_of(const Legend& legend) {
    std::string key = legend.title + legend.note + (legend.ramp ? legend.ramp->first + legend.ramp->second : "");
    for (const Legend::Entry& entry : legend.entries)
        key += fmt::format("{}{}", entry.label, fmt::join(std::span(&entry.color.r, 3), ","));
    return key;
}

/// Measures the legend, and draws it if there is an image.
vec2 lay_out_legend(Image* image, vec2 at, const Legend& legend, float most_width, float scale) {
    const float row = 17 * scale;
    vec2 size(0);
    const auto text = [&](float indent, std::string_view words, const TextStyle& style) {
        if (image != nullptr)
            draw_text(*image, at + vec2(indent, size.y), words, style, most_width - indent);
        size.x = std::max(size.x, std::min(indent + text_width(words, style), most_width));
    };
    const TextStyle plain{.size = 14 * scale};
    text(0, legend.title, {.size = plain.size, .bold = true});
    size.y += row;
    if (legend.ramp) {
        const float width = std::min(160 * scale, most_width);
        for (int x = 0; image != nullptr && x < static_cast<int>(width); ++x)
            fill_rect(*image, {ivec2(at + vec2(x, size.y + 2 * scale)), {1, static_cast<int>(9 * scale)}},
                      palette::ramp(static_cast<float>(x) / width));
        size.y += 13 * scale;
        text(0, legend.ramp->first, plain);
        text(std::max(width - text_width(legend.ramp->second, plain), 0.0F), legend.ramp->second, plain);
        size.y += row;
    }
    for (const Legend::Entry& entry : legend.entries) {
        if (image != nullptr)
            fill_rect(*image, {ivec2(at + vec2(0, size.y + 2 * scale)), ivec2(vec2(11 * scale))}, entry.color,
                      2 * scale);
        text(17 * scale, entry.label, plain);
        size.y += row;
    }
    if (!legend.note.empty()) {
        text(0, legend.note, {plain.size, quiet});
        size.y += row;
    }
    return size;
}

vec2 gizmo_center(const Cell& cell, float scale) {
    return vec2(cell.area.at.x, cell.area.end().y) + vec2(46, -46) * scale;
}

std::string map_names(const Textures& maps) {
    std::set<std::string> names;
    for (const Texture& map : maps)
        if (map.image)
            names.insert(map.binding.source.name);
    return names.empty()       ? "no normal map"
           : names.size() == 1 ? "normal map " + *names.begin()
                               : fmt::format("{} normal maps", names.size());
}

} // namespace

void draw_label(Renderer& renderer, const Scene& scene, const Cell& cell, float scale) {
    const bool is_small = static_cast<float>(cell.shown.size.y) < 260 * scale; // Then it would cover the model.
    scale *= is_small || static_cast<float>(cell.shown.size.x) < 330 * scale ? 0.8F : 1;
    const vec2 at = vec2(cell.shown.at) + (is_small ? 3 : 8) * scale;
    const float room = static_cast<float>(cell.shown.size.x) - (is_small ? 6 : 16) * scale;
    if (cell.is_uv_pane) {
        const TextStyle style{.size = 16 * scale, .bold = true};
        const std::string_view title = cell.variant->pane.mesh->uvs.empty() ? "The model has no UVs" : "UV layout";
        return draw_plate(renderer, at, {text_width(title, style) + 18 * scale, 26 * scale}, std::string(title), scale,
                          [&](Image& image) { draw_text(image, vec2(9, 5) * scale, title, style); });
    }
    draw_pipeline_label(renderer, scene, at, cell.against != nullptr ? room / 2 : room, cell.tag, *cell.variant, scale);
    if (cell.against != nullptr)
        draw_pipeline_label(renderer, scene, at + vec2(room / 2, 0), room / 2, "B", *cell.against, scale);
}

void draw_chart_numbers(Renderer& renderer, const Scene& scene, const Cell& cell, float scale) {
    const Pane& pane = cell.variant->pane;
    if (!pane.charts || !cell.view.overlays.has(Overlay::charts))
        return;
    const std::vector<Chart>& charts = pane.charts->charts;
    std::vector<Index> largest(charts.size());
    std::iota(largest.begin(), largest.end(), 0);
    std::ranges::stable_sort(largest, std::greater(), [&](Index chart) { return charts[chart].uv_area; });

    const Projection projection = cell.projection();
    const TextStyle style{.size = 13 * scale, .bold = true};
    std::vector<Rect> taken;
    constexpr std::size_t most_numbers = 150; // More would hide the model.
    // Each try casts a ray at every object.
    const std::size_t most_tries = std::clamp<std::size_t>(2'000'000 / pane.mesh->objects.size(), 20, 2000);
    for (std::size_t i = 0, tries = 0; i < largest.size() && taken.size() < most_numbers && tries < most_tries; ++i) {
        const Index face = charts[largest[i]].middle_face;
        const std::optional<vec2> pixel = projection.pixel_of(pane.face_center(face, projection.space));
        if (!pixel || !pane.shows(face, projection.space) || !cell.shown.contains(*pixel + vec2(cell.area.at)))
            continue;
        ++tries;
        const std::string number = fmt::to_string(largest[i] + 1);
        const vec2 size(text_width(number, style) + 8 * scale, 17 * scale);
        const Rect box{cell.area.at + ivec2(*pixel - size / 2.0F), size};
        if (!cell.shown.contains(box.at) || !cell.shown.contains(box.end()) ||
            std::ranges::any_of(taken, [&](const Rect& other) { return box.overlaps(other); }))
            continue;
        if (projection.space == Space::model) {
            const Selection seen = pick(scene, cell, *pixel, 0);
            if (!seen.is_element() || pane.charts->of_face[face_of(seen.corner)] != largest[i])
                continue;
        }
        draw_plate(renderer, box.at, size, number, scale,
                   [&](Image& image) { draw_text(image, vec2(4, 2) * scale, number, style); });
        taken.push_back(box);
    }
}

void draw_legends(Renderer& renderer, const Scene& scene, const Settings& settings, const Rect& area, float scale) {
    const float pad = 8 * scale;
    const float most_width = std::min(260 * scale, static_cast<float>(area.size.x) - 4 * pad);
    const float top = static_cast<float>(area.at.y) + 44 * scale; // Below the label.
    vec2 corner = vec2(area.end()) - pad;
    float column_width = 0;
    for (const Legend& legend : legends_of(scene, settings)) {
        const vec2 size = lay_out_legend(nullptr, {}, legend, most_width, scale) + vec2(2 * pad, 1.4F * pad);
        if (corner.y - size.y < top)
            corner = {corner.x - std::exchange(column_width, 0.0F), static_cast<float>(area.end().y) - pad};
        if (corner.y - size.y < top || corner.x - size.x < static_cast<float>(area.at.x))
            continue;
        draw_plate(renderer, corner - size, size, key_of(legend), scale, [&](Image& image) {
            lay_out_legend(&image, glm::round(vec2(pad, 0.8F * pad)), legend, most_width, scale);
        });
        corner.y -= size.y + pad / 2;
        column_width = std::max(column_width, size.x + pad / 2);
    }
}

std::vector<GizmoAxis> gizmo_axes(const Cell& cell, float scale) {
    if (cell.view.space == Space::uv || cell.view.bare ||
        static_cast<float>(std::min(cell.area.size.x, cell.area.size.y)) < 220 * scale)
        return {};
    constexpr std::array<Camera, 6> cameras{{{90, 0}, {-90, 0}, {0, 90}, {0, -90}, {0, 0}, {180, 0}}};
    const mat3 to_camera = glm::transpose(cell.projection().axes);
    const auto seen = [&](int axis, bool positive) { return to_camera[axis] * (positive ? 1.0F : -1.0F); };
    std::vector<GizmoAxis> axes;
    for (const Camera& camera : cameras) {
        const int axis = static_cast<int>(axes.size()) / 2;
        const bool positive = axes.size() % 2 == 0;
        axes.push_back(
            {gizmo_center(cell, scale) + vec2(seen(axis, positive)) * vec2(28, -28) * scale, camera, axis, positive});
    }
    std::ranges::stable_sort(axes, {}, [&](const GizmoAxis& end) { return seen(end.axis, end.positive).z; });
    return axes;
}

void draw_gizmo(Renderer& renderer, const Cell& cell, float scale) {
    const vec2 center = gizmo_center(cell, scale);
    for (const GizmoAxis& end : gizmo_axes(cell, scale)) {
        // Paler than T, B and N, so that the two are not confused.
        const Color color(
            glm::mix(vec4(palette::axes[static_cast<std::size_t>(end.axis)]), vec4(210, 210, 210, 255), 0.45F));
        const ivec2 tip(glm::round(end.tip));
        const auto disc = [&](ivec2 middle, float width, Color its_color, const std::string& letter) {
            const int half = static_cast<int>(width / 2) + 2;
            renderer.label({middle - half, ivec2(2 * half)}, fmt::format("axis {} {}{}", width, end.axis, letter),
                           [&](Image& image) {
                               const TextStyle style{13 * scale, rgb(0x14161A), true};
                               draw_line(image, vec2(float(half)), vec2(float(half)), width, its_color);
                               draw_text(image, float(half) - vec2(text_width(letter, style), style.size) / 2.0F,
                                         letter, style);
                           });
        };
        // Its stem is a row of dots, so that no label has to be painted again when it turns.
        constexpr int dots = 4;
        for (int i = 1; end.positive && i < dots; ++i)
            disc(glm::round(glm::mix(center, end.tip, float(i) / (dots + 0.5F))), 3 * scale, color, "");
        if (end.positive)
            disc(tip, 2 * gizmo_tip_radius * scale, color, std::string(1, static_cast<char>('X' + end.axis)));
        else
            disc(tip, 10 * scale, Color(color.r, color.g, color.b, 80), "");
    }
}

int caption_height(float scale) {
    return static_cast<int>(48 * scale);
}

void draw_caption(Image& image, const Scene& scene, const Settings& settings, float scale) {
    const int top = image.height - caption_height(scale);
    fill_rect(image, {{0, top}, {image.width, caption_height(scale)}}, rgb(0x121418));
    const TextStyle plain{15 * scale, quiet};
    const float gap = 12 * scale;
    const float right = static_cast<float>(image.width) - gap;
    vec2 pen(gap, static_cast<float>(top) + 6 * scale);

    const std::string_view version = "tbnscope " TBNSCOPE_VERSION;
    const float version_start = right - text_width(version, plain);
    draw_text(image, {version_start, pen.y}, version, plain);
    pen.x += gap + draw_text(image, pen, utf8(scene.model->path.filename()), {.size = plain.size, .bold = true},
                             version_start - 2 * gap);
    draw_text(image, pen,
              fmt::format("{} triangles  ·  {}", with_commas(scene.a.pane.mesh->face_count()),
                          label_of("mode", name_of(settings.view.mode))),
              plain, version_start - gap - pen.x);

    const auto details = [](const Variant& variant) {
        return fmt::format("{}{}, {}", describe(variant.pipeline, variant.recipe),
                           variant.recipe.decoding.green == Green::up ? ", read as OpenGL (green up)" : "",
                           map_names(*variant.pane.normal_maps));
    };
    const std::string pipelines =
        compares_with_b(scene.compare)
            ? fmt::format("A: {}  ·  B: {}", details(scene.a), details(*scene.b))
            : fmt::format("{}  ·  Why these tangents: {}", details(scene.a), scene.a.recipe.reason);
    draw_text(image, {gap, pen.y + 20 * scale}, pipelines, plain, right - gap);
}

} // namespace tbn
