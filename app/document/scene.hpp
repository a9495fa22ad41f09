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

    bool operator==(const Variant&) const = default;
};

/// For each of `split_rules()`: how many more vertices there are with it on than off.
using RuleCosts = std::vector<std::ptrdiff_t>;

/// All that was computed for one `Settings` value. It is constant, so any thread may read it.
struct Scene {
    Shared<Model> model{};
    Compare compare = Compare::off;
    Variant a{};
    std::optional<Variant> b{};
    std::vector<Variant> tiles{}; ///< For `grid`, `rules` and `faults`.

    // These come later than the rest, and only where they are wanted.
    std::optional<Difference> difference{};
    Shared<Diagnosis> diagnosis{};
    Shared<RayCaster> rays{};
    RuleCosts a_costs{}, b_costs{};
    std::optional<int> reduced_side{}; ///< As in `LoadedTextures`.
    bool is_settled = false;           ///< In the window: at most the costs are still to come.
};

/// Says that the maps are drawn smaller than they are, or is empty.
std::string reduction_sentence(const Scene& scene);

/// Only what the picture shows.
Scene build_scene(Document& document, const Settings& settings, const Task& task);

/// The least that can be drawn in the window.
Scene first_scene(Document& document, const Settings& settings, const Task& task);

/// Also what the window's panels show. Calls `publish` after each stage, starting as soon as there is something to
/// draw. Until its own stage is done, each later part is that of `previous`, so that nothing flickers.
void build_scene_in_stages(Document& document, const Settings& settings, Shared<Scene> previous, const Task& task,
                           const std::function<void(const Scene&)>& publish);

/// The scene as a screenshot may show it, and the names of the images that were taken out for that.
std::pair<Scene, std::set<std::string>> without_outside_images(Scene scene, const Settings& settings);

/// Whether two settings need the same scene, as when only the camera differs.
bool need_same_scene(const Settings& a, const Settings& b);

/// Whether two scenes give the same picture under these settings.
bool look_alike(const Scene& a, const Scene& b, const Settings& settings);

} // namespace tbn
