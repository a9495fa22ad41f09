#pragma once

#include "renderer/overlays.hpp"
#include "renderer/rect.hpp"

namespace tbn {

/// One pane's picture, and what to put in it besides the view's own overlays.
struct Drawing {
    const Pane& pane;
    const View& view;
    Rect area;                        ///< What the camera fills.
    Rect shown;                       ///< The part of that which is seen.
    const Pane* against = nullptr;    ///< Draw the angle between the two panes' shaded normals instead of the mode.
    std::span<const Segment> marks{}; ///< They show faintly through the surface too.
    Index front_material = no_index;  ///< In UV space: whose texture lies behind, and whose faces on top.
    float pixel_scale = 1;            ///< Multiplies line widths.
    bool draft = false;               ///< Give up detail for speed, while the camera moves.
};

} // namespace tbn
