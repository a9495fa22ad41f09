#pragma once
// Reads the open model again: when the user asks, when a setting of the reader changes, and when a file changes.

#include "app/platform/watcher.hpp"
#include "app/viewer/scene_builder.hpp"

namespace tbn {

class Reloader {
public:
    enum class State : std::uint8_t {
        current, ///< The model was read as the settings say.
        due,     ///< The settings have changed since.
        reading,
    };

    Reloader(ViewerState& viewer, SceneBuilder& builder, Worker& loader)
        : viewer_(viewer), builder_(builder), loader_(loader) {}

    /// Shows a model, and from now on reloads that one.
    void adopt(const Loaded& loaded);
    void update();
    void reload();
    /// Follows the files that the model and the settings name.
    void watch_inputs();
    State state() const;

private:
    Start start() const { return {builder_.scene()->model->path, viewer_.settings, reopened_, {}, true}; }
    void reload_changed_files();

    ViewerState& viewer_;
    SceneBuilder& builder_;
    Worker& loader_;
    std::optional<Reopened> reopened_;
    LoadOptions requested_options_, loaded_options_;
    bool ended_with_line_end_ = false;
    std::vector<std::filesystem::path> watched_files_;
    std::optional<Watcher> watcher_;
};

} // namespace tbn
