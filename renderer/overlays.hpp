#pragma once
// Everything that is drawn over the surface, as lists of segments. No GL.

#include "meshproc/recut.hpp"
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

/// What the axes depend on. Turning the camera changes none of it, and zooming or panning does so only in steps.
struct AxisLayout {
    vec3 center;
    float reach;        ///< From the centre to the farthest point that may be in view.
    float readable_gap; ///< From one point to the next.
    float axis_length;

    AxisLayout(const Projection& projection, const Sphere& all, float its_axis_length, float pixel_scale);
};

/// Where they would be too close to read, only an even and steady choice of the points has them.
Segments axis_segments(const Pane& pane, Space space, const AxisLayout& layout);

/// A ring that lies on a face, and leaves what is inside it to be seen.
Segments ring_segments(const Pane& pane, Space space, SurfacePoint place, float radius, Color color);

/// The floor under the model, or the unit square.
Segments grid_segments(const Arrangement& arrangement, Space space);

} // namespace tbn
