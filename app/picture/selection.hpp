#pragma once
// Finding what lies under the pointer, and marking it.

#include "app/picture/cells.hpp"
#include "renderer/overlays.hpp"

namespace tbn {

/// The vertex or edge within `reach` of a pixel of the cell's frame, or else the face there. In the 3D view it finds
/// nothing until the scene has its rays.
Selection pick(const Scene& scene, const Cell& cell, vec2 pixel, float reach);

/// The place on the surface under a pixel of the cell's frame, or else the one at the depth of the focus.
vec3 place_at(const Scene& scene, const Cell& cell, vec2 pixel);

/// The selected finding, or null.
const Finding* selected_finding(const Scene& scene, const Selection& selection);

/// That of its severity, unless the other findings are marked too.
inline Color color_when_selected(const Finding& finding, const View& view) {
    return view.overlays.has(Overlay::findings) ? palette::selection : palette::of(finding.severity);
}

/// The triangles that a selection stands for. None for a ledger row.
std::vector<Index> selected_faces(const Scene& scene, const Selection& selection);

/// The outline of a vertex, edge or face.
Segments element_marks(const Scene& scene, const Selection& selection, Space space, Color color);

/// The selection, the findings and the seam meter's errors, as far as the view shows them.
Segments marks_of(const Scene& scene, const Cell& cell, const Selection& selection, float pixel_scale);

/// The angle at the top of the seam error's colour ramp, in degrees.
inline constexpr float seam_error_scale = 30;

/// Points the cameras at the selection, or at everything if it stands for no place. With `face_it`, the 3D camera also
/// moves around to where the place can be seen.
void focus_on_selection(View& view, const Scene& scene, const Selection& selection, bool face_it);

/// Points the 3D camera at where the panes of a comparison differ most, if they do.
void focus_on_difference(View& view, const Scene& scene);

/// Points the 3D camera at an object or a part.
void focus_on_object(View& view, const Scene& scene, const std::string& name);

} // namespace tbn
