#include "meshproc/pipeline.hpp"

#include "meshproc/error.hpp"

#include <algorithm>

namespace tbn {
namespace {

using namespace std::string_view_literals;

/// What an engine does with a model, under its default import settings.
struct EngineRow {
    bool uses_stored; ///< The file's tangents, where it has them.
    Preset computed;  ///< Otherwise.
    ShaderRule shader;
    Green green = Green::up;
    Blue blue = Blue::read;
    bool split_materials = false;
};

const EngineRow& row_of(Engine engine) {
    using enum Preset;
    static constexpr std::array<EngineRow, 8> rows{{
        {true, automatic, ShaderRule::automatic},                               // none
        {false, mikktspace, ShaderRule::pixel},                                 // blender
        {true, mikktspace, ShaderRule::pixel, Green::up, Blue::rebuild},        // unity
        {true, mikktspace, ShaderRule::vertex, Green::up, Blue::rebuild},       // unity-builtin
        {false, mikktspace, ShaderRule::pixel, Green::down, Blue::rebuild},     // unreal
        {true, sized, ShaderRule::vertex, Green::up, Blue::rebuild, true},      // godot
        {true, mikktspace, ShaderRule::normalized},                             // gltf
        {true, mikktspace, ShaderRule::vertex, Green::up, Blue::rebuild, true}, // godot-mikktspace
    }};
    return rows[static_cast<std::size_t>(engine)];
}

struct Choice {
    Preset preset;
    std::string reason;
};

Choice choose_preset(const Pipeline& pipeline, const Model& model, const Textures& normal_maps) {
    const Mesh& mesh = model.mesh;
    const std::string by_engine = "set by the engine " + std::string(name_of(pipeline.engine));
    const EngineRow& engine = row_of(pipeline.engine);
    if (pipeline.tangents != Preset::automatic)
        return {pipeline.tangents,
                !engine.uses_stored && pipeline.tangents == engine.computed ? by_engine : "as selected"};
    if (mesh.tangents.complete())
        return {Preset::file, "the file has its own tangents"};
    if (!mesh.tangents.empty())
        return {Preset::file, "the file has its own tangents, and those that it lacks are computed"};
    if (pipeline.engine == Engine::gltf)
        return {Preset::mikktspace, "glTF prescribes it when a file has no tangents"};
    if (pipeline.engine != Engine::none)
        return {engine.computed, by_engine + ", since the file has no tangents"};
    const auto is_file = [](const Texture& map) {
        return map.origin != Texture::Origin::built_in && (map.image || !map.binding.source.name.empty());
    };
    if (std::ranges::any_of(normal_maps, is_file) || (model.has_other_normal_maps && pipeline.normal_map.empty()))
        return {Preset::mikktspace, "a normal map file is bound, and bakers use mikktspace"};
    return {Preset::crytek, "the file has no tangents and no normal map file is bound"};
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
    return is_bound_by_gltf ? Green::up : row_of(engine).green;
}

Recipe resolve(const Pipeline& pipeline, const Model& model, const Textures& normal_maps) {
    const Mesh& mesh = model.mesh;
    if (pipeline.tangents == Preset::file && mesh.tangents.empty())
        throw Error(model.path.string(), "the file stores no tangents", "Choose a preset that computes them");
    if (pipeline.normals == NormalSource::file && mesh.normals.empty() && pipeline.split_smoothing.value_or(true))
        throw Error(model.path.string(), "the file stores no usable normals", "Set normals to auto or computed");

    auto [preset, reason] = choose_preset(pipeline, model, normal_maps);
    const EngineRow& engine = row_of(pipeline.engine);
    TangentOptions tangents = preset_options(preset == Preset::file ? engine.computed : preset);
    tangents.stored = preset == Preset::file;
    tangents.split_materials = pipeline.split_materials;
    tangents.weighting = pipeline.weighting.value_or(tangents.weighting);
    tangents.split_uv_seams = pipeline.split_uv_seams.value_or(tangents.split_uv_seams);
    tangents.split_mirror = pipeline.split_mirror.value_or(tangents.split_mirror);
    tangents.split_rotation = pipeline.split_rotation.value_or(tangents.split_rotation);
    tangents.split_fans = pipeline.split_fans.value_or(tangents.split_fans);
    tangents.rotation_angle = pipeline.rotation_angle;
    // Engines keep only w of a stored bitangent.
    tangents.own_bitangent |= tangents.stored && !mesh.bitangents.empty() && pipeline.engine == Engine::none;
    const Green green =
        pipeline.green.value_or(expected_green(pipeline.engine, model.gltf && pipeline.normal_map.empty()));

    ShaderRule rule = pipeline.shader;
    if (rule == ShaderRule::automatic) // `pixel` would throw a bitangent of the frame's own away.
        rule = tangents.own_bitangent ? ShaderRule::vertex : ShaderRule::pixel;
    return {.preset = preset,
            .reason = std::move(reason),
            .diagonal = pipeline.diagonal,
            .normals = {pipeline.normals, pipeline.split_smoothing.value_or(true), pipeline.crease_angle},
            .tangents = tangents,
            .decoding = {rule, green, pipeline.fault, pipeline.blue},
            .sets_stored_aside = !engine.uses_stored && !tangents.stored};
}

Pipeline with_engine(Pipeline pipeline, Engine engine) {
    const EngineRow& row = row_of(engine);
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

std::span<const SplitRule> split_rules() {
    static constexpr std::array<SplitRule, 5> rules{{
        {"smoothing", &Pipeline::split_smoothing, [](const Recipe& r) { return r.normals.split; }},
        {"uv-seams", &Pipeline::split_uv_seams, [](const Recipe& r) { return r.tangents.split_uv_seams; }},
        {"mirror", &Pipeline::split_mirror, [](const Recipe& r) { return r.tangents.split_mirror; }},
        {"rotation", &Pipeline::split_rotation, [](const Recipe& r) { return r.tangents.split_rotation; }},
        {"fans", &Pipeline::split_fans, [](const Recipe& r) { return r.tangents.split_fans; }},
    }};
    return rules;
}

std::span<const std::string_view> names_of(Preset) {
    static constexpr std::array names{"auto"sv, "crytek"sv, "mikktspace"sv, "sized"sv, "lengyel"sv, "file"sv};
    return names;
}

std::span<const std::string_view> names_of(Weighting) {
    static constexpr std::array names{"uv-area"sv, "angle"sv, "size"sv, "none"sv};
    return names;
}

std::span<const std::string_view> names_of(NormalSource) {
    static constexpr std::array names{"auto"sv, "file"sv, "computed"sv};
    return names;
}

std::span<const std::string_view> names_of(Diagonal) {
    static constexpr std::array names{"first"sv, "second"sv, "shortest"sv};
    return names;
}

std::span<const std::string_view> names_of(ShaderRule) {
    static constexpr std::array names{"auto"sv, "pixel"sv, "vertex"sv, "normalized"sv, "orthonormal"sv, "derivative"sv};
    return names;
}

std::span<const std::string_view> names_of(Green) {
    static constexpr std::array names{"up"sv, "down"sv};
    return names;
}

std::span<const std::string_view> names_of(Engine) {
    static constexpr std::array names{"none"sv,   "blender"sv, "unity"sv, "unity-builtin"sv,
                                      "unreal"sv, "godot"sv,   "gltf"sv,  "godot-mikktspace"sv};
    return names;
}
std::span<const std::string_view> names_of(Blue) {
    static constexpr std::array names{"read"sv, "rebuild"sv};
    return names;
}

std::span<const std::string_view> names_of(Fault) {
    static constexpr std::array names{"none"sv, "ignore-sign"sv, "sign-twice"sv, "srgb"sv, "swap-rg"sv, "flip-red"sv};
    return names;
}

std::span<const std::string_view> names_of(Severity) {
    static constexpr std::array names{"error"sv, "warning"sv, "note"sv};
    return names;
}

std::span<const std::string_view> names_of(Blame) {
    static constexpr std::array names{"mesh"sv, "tangents"sv, "texture"sv, "file"sv};
    return names;
}

} // namespace tbn
