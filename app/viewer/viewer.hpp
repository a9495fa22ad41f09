#pragma once
// The window's state and background work, with no widget in it. Panels read it, edit `settings` and call its methods,
// all on the main thread, and none of those waits.

#include "app/document/inspection.hpp"
#include "app/viewer/opener.hpp"
#include "app/viewer/painter.hpp"
#include "app/viewer/thumbnails.hpp"

namespace tbn {

class Viewer : public ViewerState {
public:
    Viewer(ContextMaker make_context, std::function<void()> wake);

    /// Call it once a frame. `sheet` is the picture wanted; `moving` says that a drag or a turn is under way.
    void update(const Sheet& sheet, bool moving);

    /// Runs a job with its own `Document` of the model, and shows the remarks that it returns.
    void write(std::function<Remarks(Document&, const Settings&, const Task&)> job);
    /// Any other slow work. The job returns what to do on the main thread.
    void in_background(std::function<std::function<void()>(const Task&)> job);
    /// Calls it once the scene is complete for the settings.
    void when_settled(std::function<void()> call) { when_settled_.push_back(std::move(call)); }

    /// Stops loading, computing and writing.
    void cancel();
    /// The work to show and offer to cancel, or null.
    const Progress* activity() const;
    bool is_idle() const { return activity() == nullptr && !inspector_.busy() && !thumbnails.busy() && !is_writing(); }
    /// Whether a file is still to be written.
    bool is_writing() const {
        return writer_.busy() || preference_writer_.busy() || !when_settled_.empty() || painter.busy() ||
               !inbox.empty();
    }

    /// Null until a model is open. It may lag behind `settings`.
    const Shared<Scene>& scene() const { return builder.scene(); }
    bool is_updating() const { return builder.worker().busy(); }
    const Inspection& inspection() const { return inspection_; }

    Painter painter;
    Thumbnails thumbnails{inbox};
    SceneBuilder builder{*this};
    Reloader reloader{*this, builder, loader_};
    Opener opener{*this, builder, reloader, loader_};

private:
    void store_preferences();
    void inspect_selection();

    Preferences stored_preferences_ = preferences;
    Inspection inspection_;
    std::pair<Shared<Scene>, Selection> inspected_;
    std::vector<std::function<void()>> when_settled_;

    // Last, so that the threads end before all that they use.
    Worker loader_{inbox}, inspector_{inbox}, writer_{inbox}, preference_writer_{inbox};
};

} // namespace tbn
