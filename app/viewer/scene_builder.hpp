#pragma once
// Keeps the scene in step with the settings.

#include "app/document/request.hpp"
#include "app/viewer/viewer_state.hpp"

namespace tbn {

/// Samples share a cache folder, which is no place to show, to search or to save to.
bool is_sample(const std::filesystem::path& file);

/// A model that was read in the background, with the least that can be drawn of it.
struct Loaded {
    std::shared_ptr<Document> document;
    Start start; ///< Its settings are those of the scene.
    Shared<Scene> scene;
    Bindings offer;
    bool ends_with_line_end = false;

    /// `adjust` may change the settings once the model is known.
    Loaded(Start its_start, const Task& task, const std::function<void(Settings&, const Model&)>& adjust = {});
};

class SceneBuilder {
public:
    enum class State : std::uint8_t {
        no_model,
        stale,    ///< The scene must be built again, whatever the settings are.
        building, ///< The scene may lag behind the settings.
        at_rest,  ///< The work for the settings is done or was cancelled.
    };

    explicit SceneBuilder(ViewerState& viewer) : viewer_(viewer), worker_(viewer.inbox) {}

    void adopt(const Loaded& loaded);
    /// Starts building if the settings ask for another scene, and returns whether it did.
    bool update();
    /// Goes back to the settings of the last complete scene.
    void cancel();

    State state() const;
    /// Null until a model is open.
    const Shared<Scene>& scene() const { return scene_; }
    const Worker& worker() const { return worker_; }

    Bindings offer;  ///< Images near the model whose names suit its empty slots.
    Timings timings; ///< Of the first computation for this model.

private:
    void go_back_to_settled();

    ViewerState& viewer_;
    std::shared_ptr<Document> document_; ///< Only the worker may use it.
    Shared<Scene> scene_;
    std::optional<SceneRequest> requested_; ///< Empty while the scene is stale.
    SceneRequest shown_{};                  ///< What `scene_` was built for.
    Settings settled_;                      ///< What the last complete scene was built for.
    Worker worker_;
};

} // namespace tbn
