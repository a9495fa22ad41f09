#include "app/settings/settings.hpp"

namespace tbn {

LoadOptions load_options(const Settings& settings) {
    LoadOptions options(settings.up);
    std::tie(options.encoding, options.columns, options.topology, options.bindings) =
        std::tie(settings.encoding, settings.columns, settings.topology, settings.bindings);
    return options;
}

Settings with_load_options(Settings settings, const LoadOptions& options) {
    std::tie(settings.up, settings.encoding, settings.columns, settings.topology, settings.bindings) =
        std::tie(options.up, options.encoding, options.columns, options.topology, options.bindings);
    return settings;
}

Pipeline pipeline_b(const Settings& settings, Preset a_preset) {
    return settings.b.value_or(
        with_preset(settings.a, a_preset == Preset::mikktspace ? Preset::crytek : Preset::mikktspace));
}

Pipeline in_force(Pipeline pipeline, const Recipe& recipe) {
    pipeline.tangents = recipe.preset;
    for (const SplitRule& rule : split_rules())
        pipeline.*rule.override = rule.in_force(recipe);
    pipeline.weighting = recipe.tangents.weighting;
    pipeline.shader = recipe.decoding.rule;
    pipeline.green = recipe.decoding.green;
    return pipeline;
}

Settings seen_as(Settings settings, const Settings& other) {
    settings.view.camera = other.view.camera;
    settings.view.focus = other.view.focus;
    settings.view.uv_focus = other.view.uv_focus;
    settings.selection = other.selection;
    return settings;
}

} // namespace tbn
