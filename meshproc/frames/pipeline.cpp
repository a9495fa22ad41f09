#include "meshproc/pipeline.hpp"

#include "meshproc/error.hpp"
#include "meshproc/text.hpp"

#include <algorithm>

namespace tbn {
namespace {

/// What an engine does with a model, under its default import settings.
struct EngineRow {
    bool uses_stored; ///< The file's tangents, where it has them.
    Preset computed;  ///< Otherwise.
    ShaderRule shader;
    Green green = Green::up;
    Blue blue = Blue::read;
    bool unpacks_alpha = false;
    bool split_materials = false;
};

const EngineRow& engine_row(Engine engine) {
    using enum Preset;
    static constexpr std::array<EngineRow, 8> rows{{
        {true, automatic, ShaderRule::automatic, Green::up, Blue::read, true},         // none
        {false, mikktspace, ShaderRule::pixel},                                        // blender
        {true, mikktspace, ShaderRule::pixel, Green::up, Blue::rebuild, true},         // unity
        {true, mikktspace, ShaderRule::vertex, Green::up, Blue::rebuild, true},        // unity-builtin
        {false, mikktspace, ShaderRule::pixel, Green::down, Blue::rebuild},            // unreal
        {true, sized, ShaderRule::vertex, Green::up, Blue::rebuild, false, true},      // godot
        {true, mikktspace, ShaderRule::normalized},                                    // gltf
        {true, mikktspace, ShaderRule::vertex, Green::up, Blue::rebuild, false, true}, // godot-mikktspace
    }};
    return rows[static_cast<std::size_t>(engine)];
}

/// For the start of a clause.
std::string engine_title(Engine engine) {
    static constexpr std::array titles{"this engine", "Blender", "Unity",         "Unity",
                                       "Unreal",      "Godot",   "a glTF viewer", "Godot"};
    return titles[static_cast<std::size_t>(engine)];
}

struct Choice {
    Preset preset;
    std::string reason;
};

Choice choose_preset(const Pipeline& pipeline, const Model& model, const Textures& normal_maps) {
    const Mesh& mesh = model.mesh;
    const std::string by_engine = engine_title(pipeline.engine) + " computes these tangents";
    const EngineRow& engine = engine_row(pipeline.engine);
    if (pipeline.tangents != Preset::automatic)
        return {pipeline.tangents, !engine.uses_stored && pipeline.tangents == engine.computed
                                       ? by_engine
                                       : "these tangents were chosen in the settings"};
    if (mesh.tangents.complete())
        return {Preset::file, "the file has its own tangents"};
    if (!mesh.tangents.empty())
        return {Preset::file, "the file has its own tangents, and any that are missing are computed"};
    if (pipeline.engine == Engine::gltf)
        return {Preset::mikktspace, "glTF calls for these tangents when a file has no tangents"};
    if (pipeline.engine != Engine::none)
        return {engine.computed, by_engine + " when a file has none"};
    const auto is_file = [](const Texture& map) {
        return map.origin != Texture::Origin::built_in && (map.image || !map.binding.source.name.empty());
    };
    if (std::ranges::any_of(normal_maps, is_file) || (model.has_other_normal_maps && pipeline.normal_map.empty()))
        return {Preset::mikktspace, "the model has a normal map, and most bakers use these tangents"};
    return {Preset::crytek, "this is the default for a model with no stored tangents and no normal map file"};
}

} // namespace

TangentOptions preset_options(Preset preset) {
    switch (preset) {
    case Preset::crytek:
        return {.weighting = Weighting::uv_area,
                .split_uv_seams = false,
                .split_rotation = true,
                .split_fans = false,
                .own_bitangent = true};
    case Preset::sized:
        return {.weighting = Weighting::size};
    case Preset::lengyel:
        return {.weighting = Weighting::none, .split_mirror = false, .split_fans = false};
    case Preset::file:
        return {.stored = true};
    case Preset::automatic:
    case Preset::mikktspace:
        break;
    }
    return {};
}

Green expected_green(Engine engine, bool is_bound_by_gltf) {
    return is_bound_by_gltf ? Green::up : engine_row(engine).green;
}

Packing packing_of(const Pipeline& pipeline, const Model& model) {
    const bool is_prescribed = model.traits.is_green_up && pipeline.normal_map.empty();
    return pipeline.packing == Packing::automatic && (is_prescribed || !engine_row(pipeline.engine).unpacks_alpha)
               ? Packing::rgb
               : pipeline.packing;
}

Recipe resolve(const Pipeline& pipeline, const Model& model, const Textures& normal_maps) {
    const Mesh& mesh = model.mesh;
    if (pipeline.tangents == Preset::file && mesh.tangents.empty())
        throw Error(utf8(model.path), "the file stores no tangents",
                    "Choose tangents that are computed, such as MikkTSpace (--tangents mikktspace)");
    if (pipeline.normals == NormalSource::file && mesh.normals.empty() && pipeline.split_smoothing.value_or(true))
        throw Error(utf8(model.path), "the file stores no usable normals",
                    "Set Normals to Automatic (--normals auto), so that they are computed");

    if (pipeline.uv_set && Index(*pipeline.uv_set) >= model.stored_uv_sets)
        throw Error(utf8(model.path), "it has only " + several(model.stored_uv_sets, "UV set"),
                    "UV sets are numbered from 0");

    auto [preset, reason] = choose_preset(pipeline, model, normal_maps);
    const EngineRow& engine = engine_row(pipeline.engine);
    TangentOptions tangents = preset_options(preset == Preset::file ? engine.computed : preset);
    tangents.stored = preset == Preset::file;
    tangents.split_materials = pipeline.split_materials;
    tangents.weighting = pipeline.weighting.value_or(tangents.weighting);
    tangents.rotation_angle = pipeline.rotation_angle;
    // Engines keep only w of a stored bitangent.
    tangents.own_bitangent |= tangents.stored && !mesh.bitangents.empty() && pipeline.engine == Engine::none;
    const Green green = pipeline.green.value_or(
        expected_green(pipeline.engine, model.traits.is_green_up && pipeline.normal_map.empty()));

    ShaderRule rule = pipeline.shader;
    if (rule == ShaderRule::automatic) // `pixel` would throw a bitangent of the frame's own away.
        rule = tangents.own_bitangent ? ShaderRule::vertex : ShaderRule::pixel;
    Recipe recipe{.preset = preset,
                  .reason = std::move(reason),
                  .diagonal = pipeline.diagonal,
                  .normals = {pipeline.normals, true, pipeline.crease_angle},
                  .tangents = tangents,
                  .decoding = {rule, green, pipeline.fault, pipeline.blue},
                  .sets_stored_aside = !engine.uses_stored && !tangents.stored,
                  .flip_v = pipeline.flip_v,
                  .uv_set = pipeline.uv_set,
                  .packing = packing_of(pipeline, model)};
    for (const SplitRule& split : split_rules())
        split.option(recipe) = (pipeline.*split.override).value_or(split.option(recipe));
    return recipe;
}

Pipeline with_engine(Pipeline pipeline, Engine engine) {
    const EngineRow& row = engine_row(engine);
    pipeline = with_preset(std::move(pipeline), row.uses_stored ? Preset::automatic : row.computed);
    pipeline.engine = engine;
    pipeline.shader = row.shader;
    pipeline.green.reset();
    pipeline.blue = row.blue;
    pipeline.split_materials = row.split_materials;
    return pipeline;
}

Pipeline with_preset(Pipeline pipeline, Preset preset) {
    pipeline.tangents = preset;
    pipeline.weighting.reset();
    for (const SplitRule& rule : split_rules())
        (pipeline.*rule.override).reset();
    return pipeline;
}

Pipeline with_cure(Pipeline pipeline, const Cure& cure) {
    if (cure.tangents) {
        const std::optional<bool> split_smoothing = pipeline.split_smoothing; // That rule is about the normals.
        pipeline = with_preset(std::move(pipeline), *cure.tangents);
        pipeline.split_smoothing = split_smoothing;
        pipeline.split_materials = false;
    }
    pipeline.shader = cure.shader.value_or(pipeline.shader);
    pipeline.green = cure.green ? cure.green : pipeline.green;
    pipeline.fault = cure.fault.value_or(pipeline.fault);
    pipeline.normals = cure.normals.value_or(pipeline.normals);
    pipeline.crease_angle = cure.crease_angle.value_or(pipeline.crease_angle);
    pipeline.diagonal = cure.diagonal.value_or(pipeline.diagonal);
    pipeline.flip_v = cure.flip_v ? cure.flip_v : pipeline.flip_v;
    pipeline.uv_set = cure.uv_set ? cure.uv_set : pipeline.uv_set;
    pipeline.blue = cure.blue.value_or(pipeline.blue);
    pipeline.packing = cure.packing.value_or(pipeline.packing);
    pipeline.strength = cure.strength ? cure.strength : pipeline.strength;
    for (const auto& [rule, on] : {std::pair(cure.rule_on, true), std::pair(cure.rule_off, false)})
        if (rule)
            pipeline.*row_of(*rule).rule->override = on;
    return pipeline;
}

Cure combined(Cure first, const Cure& second) {
    const auto take = [&](auto... members) {
        ((first.*members = second.*members ? second.*members : first.*members), ...);
    };
    take(&Cure::tangents, &Cure::shader, &Cure::green, &Cure::fault, &Cure::normals, &Cure::rule_on, &Cure::rule_off,
         &Cure::crease_angle, &Cure::diagonal, &Cure::flip_v, &Cure::uv_set, &Cure::blue, &Cure::packing,
         &Cure::strength);
    return first;
}

} // namespace tbn
