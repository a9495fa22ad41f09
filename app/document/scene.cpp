#include "app/document/scene.hpp"
#include "app/settings/labels.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

Needs needs_of(const Settings& settings) {
    const View& view = settings.view;
    const bool charts = view.overlays.has(Overlay::charts) || view.mode == Mode::charts;
    return {.seams = view.overlays.has(Overlay::seams),
            .charts = charts,
            .edges = charts || view.overlays.has(Overlay::wire) || settings.uv_pane,
            .thickness = settings.thickness || view.mode == Mode::sss || view.mode == Mode::thickness,
            .diagnosis = view.overlays.has(Overlay::findings) || view.overlays.has(Overlay::seam_error) ||
                         settings.selection.kind == Selection::Kind::finding,
            .rays = view.overlays.has(Overlay::charts) && view.space == Space::model, // To hide the far side's numbers.
            .environment = view.mode == Mode::studio || view.mode == Mode::chrome,
            .studio_maps = view.mode == Mode::studio};
}

Variant make_variant(Document& document, const SceneRequest& request, const Pipeline& pipeline, const Task& task) {
    Analyzer& analyzer = document.analyzer;
    const auto& [settings, needs] = request;
    const Recipe recipe = document.recipe(pipeline, task);
    Variant variant{.label = describe(pipeline, recipe), .pipeline = pipeline, .recipe = recipe};
    Pane& pane = variant.pane;
    pane.model = analyzer.model();
    pane.decoding = recipe.decoding;
    pane.normal_maps = needs.own_images ? textures_of(document.normal_maps(pipeline, task))
                                        : document.bound_normal_maps(pipeline, task);
    pane.color_maps = needs.own_images ? textures_of(document.color_maps(settings.texture, task))
                                       : document.bound_color_maps(settings.texture, task);
    pane.other_maps = needs.own_images ? document.other_maps(needs.studio_maps, task)
                                       : std::make_shared<const std::map<Slot, Textures>>();
    if (needs.environment)
        pane.environment = document.environment(settings.environment);
    task.begin("Computing frames");
    pane.arrangement = document.arrangement(settings);
    pane.mesh = analyzer.mesh(recipe.mesh_options());
    pane.topology = analyzer.topology(recipe.mesh_options(), task);
    variant.normals = analyzer.normals(recipe, task);
    pane.frames = analyzer.frames(recipe, task);
    pane.vertices = analyzer.vertices(recipe, task);
    variant.ledger = ledger_of(*pane.vertices);
    if (needs.edges)
        pane.edges = analyzer.edges(recipe.mesh_options(), task);
    if (needs.seams) {
        pane.seams = analyzer.seams(recipe, task);
        for (const Seam& seam : *pane.seams)
            variant.seam_kinds.insert(seam.reasons.bits);
    }
    if (needs.charts)
        pane.charts = analyzer.charts(recipe.mesh_options(), task);
    return variant;
}

Pipeline with_rule_flipped(Pipeline pipeline, const Recipe& recipe, const SplitRule& rule) {
    pipeline.*rule.override = !rule.in_force(recipe);
    if (pipeline.normals == NormalSource::file && !recipe.normals.split)
        pipeline.normals = NormalSource::automatic; // The file may have none to go back to.
    return pipeline;
}

std::vector<Pipeline> tile_pipelines(Compare compare, const Variant& a) {
    std::vector<Pipeline> pipelines;
    if (compare == Compare::grid) {
        for (const Preset preset : computed_presets)
            pipelines.push_back(with_preset(a.pipeline, preset));
        if (!a.pane.mesh->tangents.empty())
            pipelines.push_back(with_preset(a.pipeline, Preset::file));
    } else if (compare == Compare::rules) {
        // Stored tangents follow no rule of ours, so there would be nothing to see.
        const bool stored = a.recipe.preset == Preset::file;
        pipelines.push_back(stored ? with_preset(a.pipeline, Preset::mikktspace) : a.pipeline);
        const Recipe recipe = resolve(pipelines[0], *a.pane.model, *a.pane.normal_maps);
        for (const SplitRule& rule : split_rules())
            pipelines.push_back(with_rule_flipped(pipelines[0], recipe, rule));
    } else if (compare == Compare::faults) {
        for (const Fault fault :
             {Fault::none, Fault::ignore_sign, Fault::sign_twice, Fault::srgb, Fault::swap_rg, Fault::flip_red})
            pipelines.emplace_back(a.pipeline).fault = fault;
        pipelines.emplace_back(a.pipeline).green = a.recipe.decoding.green == Green::up ? Green::down : Green::up;
        pipelines.emplace_back(a.pipeline).shader =
            a.recipe.decoding.rule == ShaderRule::normalized ? ShaderRule::pixel : ShaderRule::normalized;
    }
    return pipelines;
}

template <class Visit>
void each_variant(Scene& scene, Visit&& visit) {
    visit(scene.a);
    if (scene.b)
        visit(*scene.b);
    for (Variant& tile : scene.tiles)
        visit(tile);
}

Scene with_variants(Document& document, const SceneRequest& request, bool with_b, const Task& task) {
    const Settings& settings = request.settings;
    Scene scene{.model = document.analyzer.model(), .compare = settings.compare};
    const auto prepare = [&] {
        document.analyzer.topology(settings.a.mesh_options(), task);
        if (request.needs.seams || request.needs.edges)
            document.analyzer.edges(settings.a.mesh_options(), task);
        if (request.needs.environment)
            document.environment(settings.environment);
    };
    if (request.needs.own_images) {
        document.read_images(settings, task, prepare, request.needs.studio_maps);
        scene.reduced_side = document.normal_maps(settings.a, task)->reduced_side;
        if (!scene.reduced_side)
            scene.reduced_side = document.color_maps(settings.texture, task)->reduced_side;
    }
    scene.a = make_variant(document, request, settings.a, task);
    if (with_b)
        scene.b = make_variant(document, request, pipeline_b(settings, scene.a.recipe.preset), task);
    for (const Pipeline& pipeline : tile_pipelines(settings.compare, scene.a))
        scene.tiles.push_back(make_variant(document, request, pipeline, task));
    for (std::size_t i = 1; i < scene.tiles.size() && settings.compare != Compare::grid; ++i)
        scene.tiles[i].label = describe_change(scene.tiles[0].pipeline, scene.tiles[0].recipe, scene.tiles[i].pipeline,
                                               scene.tiles[i].recipe);
    if (scene.b && scene.a.recipe.decoding.green != scene.b->recipe.decoding.green) {
        const std::string label = describe_change(scene.a.pipeline, scene.a.recipe, scene.b->pipeline, scene.b->recipe);
        if (compares_with_b(scene.compare))
            scene.a.label = describe_change(scene.b->pipeline, scene.b->recipe, scene.a.pipeline, scene.a.recipe);
        scene.b->label = label;
    }
    return scene;
}

void add_differences(Scene& scene, Document& document, const Settings& settings, const Task& task) {
    if (scene.b)
        scene.b->difference = document.difference(settings, scene.a.pipeline, scene.b->pipeline, task);
    for (std::size_t i = 1; i < scene.tiles.size(); ++i)
        scene.tiles[i].difference =
            document.difference(settings, scene.tiles[0].pipeline, scene.tiles[i].pipeline, task);
}

void add_thickness(Scene& scene, Document& document, const Settings& settings, const Task& task) {
    each_variant(scene, [&](Variant& variant) {
        variant.pane.thickness = document.thickness(settings, variant.recipe.mesh_options(), task);
    });
}

} // namespace

Scene build_scene(Document& document, const Settings& settings, const Task& task) {
    const Needs needs = needs_of(settings);
    Scene scene = with_variants(document, {settings, needs}, compares_with_b(settings.compare), task);
    if (needs.thickness)
        add_thickness(scene, document, settings, task);
    if (!settings.view.bare || settings.compare == Compare::diff)
        add_differences(scene, document, settings, task);
    if (needs.diagnosis)
        scene.diagnosis = document.diagnosis(settings, task);
    if (needs.rays)
        scene.rays = document.analyzer.rays(scene.a.recipe.mesh_options(), task);
    return scene;
}

SceneRequest window_request(const Settings& settings) {
    SceneRequest request{settings, needs_of(settings)};
    request.needs.diagnosis = request.needs.rays = true;
    const Settings plain;
    Settings& kept = request.settings;
    std::tie(kept.view, kept.selection, kept.wipe, kept.turntable, kept.size) =
        std::tie(plain.view, plain.selection, plain.wipe, plain.turntable, plain.size);
    return request;
}

Scene first_scene(Document& document, const SceneRequest& request, const Task& task) {
    return with_variants(document, request, compares_with_b(request.settings.compare) || request.settings.b, task);
}

void build_scene_in_stages(Document& document, const SceneRequest& request, Shared<Scene> previous, const Task& task,
                           const std::function<void(const Scene&)>& publish) {
    const Settings& settings = request.settings;
    const Needs& needs = request.needs;
    Scene scene = first_scene(document, request, task);
    if (previous && previous->a.pane.mesh == scene.a.pane.mesh) {
        scene.diagnosis = previous->diagnosis;
        scene.rays = previous->rays;

        if (needs.thickness)
            each_variant(scene, [&](Variant& variant) { variant.pane.thickness = previous->a.pane.thickness; });
    }
    previous.reset();
    publish(scene);
    if (needs.thickness) {
        add_thickness(scene, document, settings, task);
        publish(scene);
    }
    add_differences(scene, document, settings, task);
    scene.rays = document.analyzer.rays(scene.a.recipe.mesh_options(), task);
    publish(scene);
    scene.diagnosis = document.diagnosis(settings, task);
    scene.is_settled = true;
    publish(scene);
}

const Variant* most_different(const Scene& scene) {
    const Variant* most = nullptr;
    for (const Variant& variant : compares_with_b(scene.compare) ? std::span(&*scene.b, 1) : std::span(scene.tiles))
        if (variant.difference && variant.difference->is_visible() &&
            (most == nullptr ||
             variant.difference->p99 + variant.difference->max > most->difference->p99 + most->difference->max))
            most = &variant;
    return most;
}

std::string reduction_sentence(const Scene& scene) {
    return scene.reduced_side ? fmt::format("To fit in memory, large maps are drawn at {} pixels a side. Findings and "
                                            "exports use them in full.",
                                            *scene.reduced_side)
                              : "";
}

std::pair<Scene, std::set<std::string>> without_outside_images(Scene scene, const Settings& settings) {
    std::set<std::string> names;
    each_variant(scene, [&](Variant& variant) {
        for (Shared<Textures>* maps : {&variant.pane.color_maps, &variant.pane.normal_maps}) {
            Textures kept = **maps;
            if (const std::set<std::string> taken = withhold_outside_images(kept, settings); !taken.empty()) {
                *maps = std::make_shared<const Textures>(std::move(kept));
                names.insert(taken.begin(), taken.end());
            }
        }
        std::map<Slot, Textures> others = *variant.pane.other_maps;
        for (auto& [slot, maps] : others)
            names.merge(withhold_outside_images(maps, settings));
        if (!names.empty())
            variant.pane.other_maps = std::make_shared<const std::map<Slot, Textures>>(std::move(others));
    });
    return {std::move(scene), std::move(names)};
}

bool look_alike(const Scene& a, const Scene& b, const Settings& settings) {
    const Needs needs = needs_of(settings);
    return std::tie(a.compare, a.a, a.b, a.tiles) == std::tie(b.compare, b.a, b.b, b.tiles) &&

           (!needs.diagnosis || a.diagnosis == b.diagnosis) && (!needs.rays || a.rays == b.rays);
}

} // namespace tbn
