#pragma once
// How a picture is divided into panes. Painting and pointing both go by it.

#include "app/document/scene.hpp"
#include "app/picture/canvas.hpp"
#include "renderer/camera.hpp"

namespace tbn {

struct Cell {
    Rect area;              ///< What the camera fills.
    Rect shown;             ///< The part of that which is seen: less than all under a wipe.
    const Variant* variant; ///< In the scene.
    const Variant* against; ///< For a heat map, or null.
    std::string_view tag;   ///< "A", "B" or nothing.
    View view;
    bool is_uv_pane = false;

    Projection projection() const { return make_projection(view, *variant->pane.arrangement, area.size); }
};

std::vector<Cell> arrange_cells(const Scene& scene, const Settings& settings, ivec2 size);

} // namespace tbn
