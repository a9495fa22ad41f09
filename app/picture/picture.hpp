#pragma once
// The one rendering path: the window shows these pictures, and screenshots store them.

#include "app/picture/cells.hpp"
#include "renderer/renderer.hpp"

namespace tbn {

struct Sheet {
    ivec2 size{};
    float scale = 1; ///< Of lines and type.
    bool draft = false;

    bool operator==(const Sheet&) const = default;
};

/// The panes with their labels and legends.
Shared<Picture> paint(Renderer& renderer, const Scene& scene, const Settings& settings, const Sheet& sheet);

/// The same at `settings.size`, with the caption.
Image paint_screenshot(Renderer& renderer, const Scene& scene, const Settings& settings);

/// The `size` setting at which a screenshot's panes are as large as `panes`.
ivec2 screenshot_size_for(ivec2 panes, const Settings& settings);

/// `picture` with the caption added below it.
Image with_caption(const Image& picture, const Scene& scene, const Settings& settings, float scale);

} // namespace tbn
