#include "meshproc/pipeline.hpp"

#include "meshproc/error.hpp"

#include <algorithm>

namespace tbn {
namespace {

using namespace std::string_view_literals;

struct Choice {
    Preset preset;
    std::string reason;
};

Choice choose_preset(const Pipeline& pipeline, const Mesh& mesh, const Textures& normal_maps) {
    const std::string by_engine = "set by the engine " + std::string(name_of(pipeline.engine));
    if (pipeline.tangents != Preset::automatic)
        return {pipeline.tangents, pipeline.engine == Engine::none ? "as selected" : by_engine};
    if (mesh.tangents.complete())
        return {Preset::file, "the file has its own tangents"};
    if (!mesh.tangents.empty())
        return {Preset::file, "the file has its own tangents; faces without them use mikktspace"};
    if (pipeline.engine == Engine::gltf)
        return {Preset::mikktspace, "glTF prescribes it when a file has no tangents"};
    const auto is_baked = [](const Texture& map) { return map.image && map.origin == Texture::Origin::file; };
    if (std::ranges::any_of(normal_maps, is_baked))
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

Recipe resolve(const Pipeline& pipeline, const Model& model, const Textures& normal_maps) {
    const Mesh& mesh = model.mesh;
    if (pipeline.tangents == Preset::file && mesh.tangents.empty())
        throw Error(model.path.string(), "the file stores no tangents", "Choose a preset that computes them");
    if (pipeline.normals == NormalSource::file && mesh.normals.empty() && pipeline.split_smoothing.value_or(true))
        throw Error(model.path.string(), "the file stores no usable normals", "Set normals to auto or computed");

    auto [preset, reason] = choose_preset(pipeline, mesh, normal_maps);
    TangentOptions tangents = preset_options(preset);
    tangents.weighting = pipeline.weighting.value_or(tangents.weighting);
    tangents.split_uv_seams = pipeline.split_uv_seams.value_or(tangents.split_uv_seams);
    tangents.split_mirror = pipeline.split_mirror.value_or(tangents.split_mirror);
    tangents.split_rotation = pipeline.split_rotation.value_or(tangents.split_rotation);
    tangents.split_fans = pipeline.split_fans.value_or(tangents.split_fans);
    tangents.rotation_angle = pipeline.rotation_angle;
    tangents.own_bitangent |= tangents.stored && !mesh.bitangents.empty();

    ShaderRule rule = pipeline.shader;
    if (rule == ShaderRule::automatic) // `pixel` would throw a bitangent of the frame's own away.
        rule = tangents.own_bitangent ? ShaderRule::vertex : ShaderRule::pixel;
    return {.preset = preset,
            .reason = std::move(reason),
            .diagonal = pipeline.diagonal,
            .normals = {pipeline.normals, pipeline.split_smoothing.value_or(true), pipeline.crease_angle},
            .tangents = tangents,
            .decoding = {rule, pipeline.green, pipeline.fault}};
}

Pipeline with_engine(Pipeline pipeline, Engine engine) {
    struct Row {
        Preset tangents;
        ShaderRule shader;
        Green green;
    };
    static constexpr std::array<Row, 7> rows{{
        {Preset::automatic, ShaderRule::automatic, Green::up},  // none
        {Preset::mikktspace, ShaderRule::pixel, Green::up},     // blender
        {Preset::mikktspace, ShaderRule::pixel, Green::up},     // unity
        {Preset::mikktspace, ShaderRule::vertex, Green::up},    // unity-builtin
        {Preset::mikktspace, ShaderRule::pixel, Green::down},   // unreal
        {Preset::sized, ShaderRule::vertex, Green::up},         // godot
        {Preset::automatic, ShaderRule::normalized, Green::up}, // gltf
    }};
    const Row& row = rows[static_cast<std::size_t>(engine)];
    pipeline = with_preset(std::move(pipeline), row.tangents);
    pipeline.engine = engine;
    pipeline.shader = row.shader;
    pipeline.green = row.green;
    return pipeline;
}

Pipeline with_preset(Pipeline pipeline, Preset preset) {
    if (pipeline.tangents != preset)
        pipeline.engine = Engine::none;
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
                                      "unreal"sv, "godot"sv,   "gltf"sv};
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
