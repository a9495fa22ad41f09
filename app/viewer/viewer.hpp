#pragma once
// The window's state and background work, with no widget in it. Panels read it, edit `settings` and call its methods,
// all on the main thread, and none of those waits.

#include "app/built_ins.hpp"
#include "app/document/inspection.hpp"
#include "app/document/request.hpp"
#include "app/platform/watcher.hpp"
#include "app/settings/preferences.hpp"
#include "app/viewer/history.hpp"
#include "app/viewer/painter.hpp"

namespace tbn {

/// Samples share a cache folder, which is no place to show, to search or to save to.
bool is_sample(const std::filesystem::path& file);

class Viewer {
public:
    Viewer(ContextMaker make_context, std::function<void()> wake);

    /// Call it once a frame. `sheet` is the picture wanted; `moving` says that a drag or a turn is under way.
    void update(const Sheet& sheet, bool moving);

    // These are in opening.cpp. Whatever fails leaves the current model in place.

    /// The first model opens, images are bound, and a screenshot or saved view is restored.
    void open_all(const std::vector<std::filesystem::path>& files);
    void open(const std::filesystem::path& file) { open_all({file}); }
    void open_sample(const Sample& sample);
    /// With `usual_overlays`, the window's own choice of them replaces that of the settings.
    void open_model(const Start& start, bool usual_overlays);
    /// Starts as the command line says.
    void open_request(const Request& request);
    void reload();
    /// Goes on restoring a view with the file that `missing_input()` names. An empty path does without an image, or
    /// gives up on a model.
    void supply_missing_input(const std::filesystem::path& file);
    /// The name of a file that a view needs and that was not found, or nothing.
    std::string missing_input() const;

    /// Runs a job with its own `Document` of the model, and shows the remarks that it returns.
    void write(std::function<Remarks(Document&, const Settings&, const Task&)> job);
    /// Any other slow work. The job returns what to do on the main thread.
    void in_background(std::function<std::function<void()>(const Task&)> job);
    /// Calls it once the scene is complete for the settings.
    void when_settled(std::function<void()> call);

    /// Stops loading, computing and writing.
    void cancel();
    /// The work to show and offer to cancel, or null.
    const Progress* activity() const;
    bool is_idle() const;
    /// Whether a file is still to be written.
    bool is_writing() const {
        return writer_.busy() || preference_writer_.busy() || !when_settled_.empty() || painter.busy() ||
               !inbox.empty();
    }

    /// Null until a model is open. It may lag behind `settings`.
    const Shared<Scene>& scene() const { return scene_; }
    bool is_updating() const { return computer_.busy(); }
    const Inspection& inspection() const { return inspection_; }
    /// Images near the model whose names suggest a normal map.
    const std::vector<std::filesystem::path>& suggested_maps() const { return suggested_maps_; }
    /// Of the first computation for this model.
    const Timings& timings() const { return timings_; }

    Settings settings;
    Preferences preferences = load_preferences();
    History history;
    std::vector<std::string> problems; ///< To be shown in a dialog, and taken away.
    std::vector<std::string> notices;  ///< To be shown for a moment, and taken away.
    Inbox inbox;
    Painter painter;

private:
    struct Loaded;
    /// A view that waits for an input.
    struct Reopening {
        Reopened reopened;
        std::filesystem::path view_file;
        Assignments overrides;
    };

    Worker::OnError show_problem();
    void request_scene();
    void go_back_to_settled();
    void watch_inputs();
    void adopt(const Loaded& loaded);
    void bind_image(const std::filesystem::path& file, const std::filesystem::path& with_model);
    /// Gives up the waiting view if none of the files can be the one that it needs.
    bool supplies_missing_input(const std::vector<std::filesystem::path>& files);
    void continue_reopening(Reopening reopening);
    void reload_changed_files();

    std::shared_ptr<Document> document_; ///< Only `computer_` may use it.
    std::optional<Reopened> reopened_;
    std::optional<Reopening> reopening_;
    Shared<Scene> scene_;
    std::optional<Settings> requested_; ///< What the latest scene is being built for.
    Settings settled_;                  ///< What the last complete scene was built for.
    Settings shown_;                    ///< What `scene_` was built for.
    LoadOptions requested_options_, loaded_options_;
    bool ended_with_line_end_ = false;
    std::vector<std::filesystem::path> suggested_maps_, watched_files_;
    Timings timings_;
    Preferences stored_preferences_ = preferences;
    Inspection inspection_;
    std::tuple<Shared<Scene>, Selection> inspected_;
    std::vector<std::function<void()>> when_settled_;

    // Last, so that the threads end before all that they use.
    std::optional<Watcher> watcher_;
    Worker loader_{inbox}, computer_{inbox}, inspector_{inbox}, writer_{inbox}, preference_writer_{inbox};
};

} // namespace tbn
