#pragma once

#include "renderer/overlays.hpp"

namespace tbn {

/// One pane's picture, and what to put in it besides the view's own overlays.
struct Drawing {
    const Pane& pane;
    const View& view;
    ivec2 size;
    const Pane* against = nullptr;    ///< Draw the angle between the two panes' shaded normals instead of the mode.
    std::span<const Segment> marks{}; ///< They show faintly through the surface too.
    Index front_material = no_index;  ///< In UV space: whose texture lies behind, and whose faces on top.
    float pixel_scale = 1;            ///< Multiplies line widths.
    bool draft = false;               ///< Give up detail for speed, while the camera moves.
};

/// Draws with the GL 3.3 context that is current on this thread, which must outlive it. It keeps what it uploads for
/// as long as the data that it came from exists.
class Renderer {
public:
    Renderer();
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Throws `Error` if the driver cannot.
    Image draw(const Drawing& drawing);

    /// The driver's name for itself.
    std::string name() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace tbn
