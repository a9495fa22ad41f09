#pragma once
// The words and symbols on a picture. `scale` multiplies their sizes.

#include "app/picture/cells.hpp"
#include "renderer/renderer.hpp"

namespace tbn {

/// What the pane shows, and its vertex count or how far it is from the first pane.
void draw_label(Renderer& renderer, const Scene& scene, const Cell& cell, float scale);

void draw_chart_numbers(Renderer& renderer, const Scene& scene, const Cell& cell, float scale);

/// Explains every colour in the picture, at the bottom right of `area`.
void draw_legends(Renderer& renderer, const Scene& scene, const Settings& settings, const Rect& area, float scale);

struct GizmoAxis {
    vec2 tip;
    Camera camera; ///< Looks from it.
    int axis;
    bool positive;
};
/// The ends of the orientation gizmo, the farthest first.
std::vector<GizmoAxis> gizmo_axes(const Cell& cell, float scale);
inline constexpr float gizmo_tip_radius = 8;
void draw_gizmo(Renderer& renderer, const Cell& cell, float scale);

int caption_height(float scale);
/// The model, pipelines and version, along the bottom edge.
void draw_caption(Image& image, const Scene& scene, const Settings& settings, float scale);

} // namespace tbn
