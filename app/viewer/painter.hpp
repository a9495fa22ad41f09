#pragma once

#include "app/picture/picture.hpp"
#include "app/viewer/worker.hpp"

namespace tbn {

/// Makes a GL context current on the calling thread for as long as the result lives.
using ContextMaker = std::function<std::shared_ptr<void>()>;

/// Paints on a thread and a GL context of its own, so that neither an upload nor a slow picture holds up the window.
class Painter {
public:
    Painter(Inbox& inbox, ContextMaker make_context, Worker::OnError on_error);

    /// Call it each frame. Starts a picture if the last one differs and is done. While `moving`, one that would be slow
    /// is drafted.
    void show(const Shared<Scene>& scene, const Settings& settings, Sheet sheet, bool moving);

    /// Runs `job` on the painter's thread.
    void enqueue(std::function<void(Renderer&, const Task&)> job);

    /// The latest. It may be smaller than was asked for. A context that shares with the painter's can show it.
    const Shared<Picture>& picture() const { return picture_; }
    /// The GL driver's, once it has started.
    const std::string& renderer_name() const { return renderer_name_; }
    bool busy() const { return worker_.busy(); }

private:
    struct Order {
        Shared<Scene> scene;
        Settings settings;
        Sheet sheet;
    };

    Inbox& inbox_;
    Worker::OnError on_error_;
    std::optional<Order> ordered_;
    Shared<Picture> picture_;
    std::string renderer_name_;
    std::array<double, 2> full_milliseconds_{}; ///< Of the last two pictures that were no drafts.

    // Only for the worker's thread.
    ContextMaker make_context_;
    std::shared_ptr<void> context_;
    std::optional<Renderer> renderer_;

    Worker worker_;
};

} // namespace tbn
