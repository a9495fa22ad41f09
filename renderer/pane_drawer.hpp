#pragma once

#include "renderer/drawing.hpp"
#include "renderer/gl.hpp"

namespace tbn {

/// Draws one pane's surface and overlays, with no antialiasing.
class PaneDrawer {
public:
    PaneDrawer();
    ~PaneDrawer();
    PaneDrawer(const PaneDrawer&) = delete;
    PaneDrawer& operator=(const PaneDrawer&) = delete;

    /// The result's first row is its bottom, and it lasts until the next call.
    Shared<gl::Target> draw(const Drawing& drawing);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace tbn
