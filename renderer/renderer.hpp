#pragma once

#include "renderer/drawing.hpp"

#include <functional>

namespace tbn {

/// A finished picture, which stays on the GPU and unchanged for as long as it is held.
struct Picture {
    unsigned texture; ///< Its first row is the top, and its colours are multiplied by alpha.
    ivec2 size;
};

/// Draws with the GL 3.3 context that is current on this thread, which must outlive it. It keeps what it uploads for
/// as long as the data that it came from exists. Its methods throw `Error` if the driver cannot.
class Renderer {
public:
    Renderer();
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    // A picture is begun, gets its panes and then its labels, and is finished.
    void begin(ivec2 size, Color background);
    void draw(const Drawing& drawing);
    void fill(const Rect& area, Color color);
    /// `paint` draws on a clear image of the area's size, unless the last picture had a label with this key and size.
    void label(const Rect& area, const std::string& key, const std::function<void(Image&)>& paint);
    /// Waits for the GPU, so that a context which shares with this one can show the picture.
    Shared<Picture> finish();

    Image read(const Picture& picture);

    /// The driver's name for itself.
    std::string name() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace tbn
