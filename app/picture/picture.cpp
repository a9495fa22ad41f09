#include "app/picture/picture.hpp"

#include "app/picture/annotations.hpp"
#include "app/picture/selection.hpp"

namespace tbn {
namespace {

/// It follows from the size alone, so that a reopened screenshot has the same pixels.
float screenshot_scale(ivec2 size) {
    return std::max(0.85F, std::min(static_cast<float>(size.x) / 1440, static_cast<float>(size.y) / 810));
}

bool has_caption(const Settings& settings, ivec2 size) {
    return !settings.view.bare && size.x >= 160 && size.y >= 3 * caption_height(screenshot_scale(size));
}

void draw_cell(Renderer& renderer, const Scene& scene, const Settings& settings, const Cell& cell, const Sheet& sheet) {
    const Segments marks = marks_of(scene, cell, settings.selection, sheet.scale);
    const std::vector<Index> faces = selected_faces(scene, settings.selection);
    renderer.draw({.pane = cell.variant->pane,
                   .view = cell.view,
                   .area = cell.area,
                   .shown = cell.shown,
                   .against = cell.against != nullptr ? &cell.against->pane : nullptr,
                   .marks = marks,
                   .front_material = cell.view.space == Space::uv && !faces.empty()
                                         ? scene.a.pane.mesh->materials[faces[0]]
                                         : no_index,
                   .pixel_scale = sheet.scale,
                   .draft = sheet.draft});
}

void draw_dividers(Renderer& renderer, const Cell& cell, bool is_wipe, float scale) {
    const int width = std::max(1, static_cast<int>(2 * scale));
    const Rect& shown = cell.shown;
    const Color color = is_wipe && !cell.is_uv_pane ? rgb(0xE6E8EC) : rgb(0x0E1013);
    if (shown.at.y > 0)
        renderer.fill({shown.at - ivec2(0, width / 2), {shown.size.x, width}}, color);
    if (shown.at.x > 0)
        renderer.fill({shown.at - ivec2(width / 2, 0), {width, shown.size.y}}, color);
    if (shown.at.x > 0 && is_wipe)
        renderer.label({ivec2(vec2(shown.at.x, shown.size.y / 2) - vec2(4, 16) * scale), ivec2(vec2(8, 32) * scale)},
                       "handle", [&](Image& image) {
                           fill_rect(image, {{0, 0}, {image.width, image.height}}, color, 4 * scale);
                       });
}

} // namespace

Shared<Picture> paint(Renderer& renderer, const Scene& scene, const Settings& settings, const Sheet& sheet) {
    const std::vector<Cell> cells = arrange_cells(scene, settings, sheet.size);
    renderer.begin(sheet.size, settings.view.bare ? Color(0) : palette::backdrop);
    for (const Cell& cell : cells) {
        draw_cell(renderer, scene, settings, cell, sheet);
        if (!sheet.draft)
            draw_chart_numbers(renderer, scene, cell, sheet.scale);
    }
    if (settings.view.bare || cells.empty())
        return renderer.finish();
    for (const Cell& cell : cells) {
        draw_dividers(renderer, cell, scene.compare == Compare::wipe, sheet.scale);
        draw_label(renderer, scene, cell, sheet.scale);
    }
    draw_gizmo(renderer, cells[0], sheet.scale);
    draw_legends(renderer, scene, settings, {{0, 0}, sheet.size}, sheet.scale);
    return renderer.finish();
}

Image paint_screenshot(Renderer& renderer, const Scene& scene, const Settings& settings) {
    const float scale = screenshot_scale(settings.size);
    if (!has_caption(settings, settings.size))
        return renderer.read(*paint(renderer, scene, settings, {settings.size, scale}));
    return with_caption(
        renderer.read(*paint(renderer, scene, settings, {settings.size - ivec2(0, caption_height(scale)), scale})),
        scene, settings, scale);
}

ivec2 screenshot_size_for(ivec2 panes, const Settings& settings) {
    const ivec2 taller = panes + ivec2(0, caption_height(screenshot_scale(panes)));
    return has_caption(settings, taller) ? taller : panes;
}

Image with_caption(const Image& picture, const Scene& scene, const Settings& settings, float scale) {
    Image image = make_image(picture.width, picture.height + caption_height(scale));
    std::ranges::copy(picture.bytes, image.bytes.begin());
    draw_caption(image, scene, settings, scale);
    return image;
}

} // namespace tbn
