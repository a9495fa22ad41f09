#pragma once

#include "app/document/document.hpp"

namespace tbn {

/// The model under one pipeline.
struct Variant {
    std::string label{};
    Pipeline pipeline{};
    Recipe recipe{};
    Pane pane{};
    Shared<Attribute<vec3>> normals{};
    Ledger ledger{};
    std::set<std::uint32_t> seam_kinds{};   ///< The bits of each set of reasons that a seam has.
    std::optional<Difference> difference{}; ///< From the first pane of its comparison. It comes later than the rest.

    bool operator==(const Variant&) const = default;
};

/// All that was computed for one `Settings` value. It is constant, so any thread may read it.
struct Scene {
    Shared<Model> model{};
    Compare compare = Compare::off;
    Variant a{};
    std::optional<Variant> b{};
    std::vector<Variant> tiles{}; ///< For `grid`, `rules` and `faults`.

    // These come later than the rest, and only where they are wanted.
    Shared<Diagnosis> diagnosis{};
    Shared<RayCaster> rays{};

    std::optional<int> reduced_side{}; ///< As in `LoadedTextures`.
    bool is_settled = false;           ///< In the window: no later stage is still to come.
};

/// The pane that the others of a comparison are measured from.
inline const Variant& first_pane(const Scene& scene) {
    return scene.tiles.empty() ? scene.a : scene.tiles[0];
}
/// The pane that differs most from that one, or null if none does visibly.
const Variant* most_different(const Scene& scene);

/// Says that the maps are drawn smaller than they are, or is empty.
std::string reduction_sentence(const Scene& scene);

/// The parts of a scene that are computed only on demand.
struct Needs {
    bool seams, charts, edges, thickness, diagnosis, rays, environment, studio_maps;
    bool own_images = true; ///< Without them, the model's maps are only named.

    bool operator==(const Needs&) const = default;
};

/// All that a scene is built from, so that equal requests give equal scenes.
struct SceneRequest {
    Settings settings; ///< With the defaults for all that only decides how a scene is drawn.
    Needs needs;

    bool operator==(const SceneRequest&) const = default;
};

/// For the window, whose panels always need the findings and the rays.
SceneRequest window_request(const Settings& settings);

/// Only what the picture shows.
Scene build_scene(Document& document, const Settings& settings, const Task& task);

/// The least that can be drawn in the window. It needs none of the later stages.
Scene first_scene(Document& document, const SceneRequest& request, const Task& task);

/// Also what the window's panels show. Calls `publish` after each stage, starting as soon as there is something to
/// draw. Until its own stage is done, each later part is that of `previous`, so that nothing flickers.
void build_scene_in_stages(Document& document, const SceneRequest& request, Shared<Scene> previous, const Task& task,
                           const std::function<void(const Scene&)>& publish);

/// The scene as a screenshot may show it, and the names of the images that were taken out for that.
std::pair<Scene, std::set<std::string>> without_outside_images(Scene scene, const Settings& settings);

/// Whether two scenes give the same picture under these settings.
bool look_alike(const Scene& a, const Scene& b, const Settings& settings);

} // namespace tbn
