#pragma once
// Everything that is drawn over the surface, as lists of segments. No GL.

#include "renderer/camera.hpp"
#include "renderer/palette.hpp"

namespace tbn {

/// A line between two places, or a dot if they are equal.
struct Segment {
    vec3 from;
    Color color;
    vec3 to;
    float width; ///< In pixels at normal scale. From 3 up it has a dark outline.
};
using Segments = std::vector<Segment>;

inline Segment edge_segment(const Pane& pane, Space space, Index corner, Color color, float width) {
    return {pane.position(corner, space), color, pane.position(next_corner(corner), space), width};
}

/// The reason by which a seam is coloured: the most telling of those that are switched on.
std::optional<Split> shown_reason(Flags<Split> reasons, Flags<Split> switched_on);

Segments seam_segments(const Pane& pane, Space space, Flags<Split> reasons);
Segments chart_borders(const Pane& pane, Space space);

/// T, B and N of each frame on a point. Frames that share the point stand a little toward their own faces, on a tether.
void add_point_axes(Segments& out, const Pane& pane, Space space, Index point, float length, float width);

/// Axes for the points in view. Where they would be too close to read, an even and steady choice of the points.
Segments axis_segments(const Pane& pane, const Projection& projection, float axis_length, float pixel_scale);

/// The floor under the model, or the unit square.
Segments grid_segments(const Arrangement& arrangement, Space space);

} // namespace tbn
