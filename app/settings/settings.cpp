#include "app/settings/settings.hpp"

#include <fmt/format.h>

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

std::string describe(const Pipeline& pipeline, const Recipe& recipe) {
    const Recipe plain{.tangents = preset_options(recipe.preset)};
    std::string text(name_of(recipe.preset));
    const auto add = [&](bool wanted, std::string_view form, const auto&... values) {
        if (wanted)
            text += ", " + fmt::format(fmt::runtime(form), values...);
    };
    for (const SplitRule& rule : split_rules())
        add(rule.in_force(recipe) != rule.in_force(plain), "{} {}", rule.name, rule.in_force(recipe) ? "on" : "off");
    const TangentOptions& tangents = recipe.tangents;
    add(tangents.weighting != plain.tangents.weighting, "{} weights", name_of(tangents.weighting));
    add(tangents.split_rotation && tangents.rotation_angle != plain.tangents.rotation_angle, "rotation {:.4g}°",
        tangents.rotation_angle);
    add(recipe.normals.crease_angle != plain.normals.crease_angle, "crease {:.4g}°", recipe.normals.crease_angle);
    add(pipeline.normals != NormalSource::automatic, "{} normals", name_of(pipeline.normals));
    add(tangents.split_materials && !tangents.stored, "per material");
    add(recipe.diagonal != Diagonal::first, "{} diagonal", name_of(recipe.diagonal));
    add(recipe.flip_v == true, "V flipped");
    add(recipe.uv_set.has_value(), "UV set {}", recipe.uv_set.value_or(0));
    add(pipeline.packing != Packing::automatic, "{} packing", name_of(pipeline.packing));
    add(pipeline.strength.has_value(), "strength {:.3g}", pipeline.strength.value_or(1));
    add(pipeline.shader != ShaderRule::automatic, "{} shader", name_of(recipe.decoding.rule));
    add(recipe.decoding.green == Green::down, "green down");
    constexpr std::array faults{"",
                                "w ignored, or a signed bitangent times w again",
                                "w applied to the tangent too",
                                "map read as sRGB",
                                "red and green swapped",
                                "red flipped",
                                "a quarter turn"};
    add(recipe.decoding.fault != Fault::none, "{}", faults.at(static_cast<std::size_t>(recipe.decoding.fault)));
    return text;
}

Settings seen_as(Settings settings, const Settings& other) {
    settings.view.camera = other.view.camera;
    settings.view.focus = other.view.focus;
    settings.view.uv_focus = other.view.uv_focus;
    settings.selection = other.selection;
    return settings;
}

} // namespace tbn
