#pragma once
// A `Pipeline` is what the user asked for, with "auto" and overrides. `resolve` turns it into a `Recipe`, in which
// everything is decided.

#include "meshproc/choices.hpp"
#include "meshproc/model.hpp"

#include <string>

namespace tbn {

/// How the loaded mesh is changed before anything is computed.
struct MeshOptions {
    MeshOptions(Diagonal its_diagonal = Diagonal::first, std::optional<bool> flips_v = {},
                std::optional<int> its_uv_set = {})
        : diagonal(its_diagonal), flip_v(flips_v), uv_set(its_uv_set) {}

    Diagonal diagonal;
    std::optional<bool> flip_v; ///< From what the file stores. Empty for what the reader chose.
    std::optional<int> uv_set;  ///< The file's set that normal maps use, in place of the one that they name.

    bool operator==(const MeshOptions&) const = default;
};

/// Everything that decides a shaded normal. An empty optional follows the preset.
struct Pipeline {
    Engine engine = Engine::none; ///< Set it through `with_engine`.
    Preset tangents = Preset::automatic;
    std::optional<bool> split_smoothing{};
    std::optional<bool> split_uv_seams{};
    std::optional<bool> split_mirror{};
    std::optional<bool> split_rotation{};
    std::optional<bool> split_fans{};
    float rotation_angle = 90; ///< Degrees.
    float crease_angle = 60;   ///< Degrees.
    std::optional<Weighting> weighting{};
    NormalSource normals = NormalSource::automatic;
    Diagonal diagonal = Diagonal::first;
    ShaderRule shader = ShaderRule::automatic;
    std::string normal_map{};     ///< A built-in name or a file; empty for the model's own. The caller loads it.
    std::optional<Green> green{}; ///< If empty, `expected_green`.
    Fault fault = Fault::none;
    Blue blue = Blue::read;
    bool split_materials = false;
    std::optional<bool> flip_v{};
    std::optional<int> uv_set{};
    Packing packing = Packing::automatic; ///< The caller applies this and `strength` when it loads the maps.
    std::optional<float> strength{};      ///< In place of each material's own.

    MeshOptions mesh_options() const { return {diagonal, flip_v, uv_set}; }
    bool operator==(const Pipeline&) const = default;
};

struct NormalOptions {
    NormalSource source = NormalSource::automatic;
    bool split = true; ///< Off, each position gets one computed normal.
    float crease_angle = 60;

    bool operator==(const NormalOptions&) const = default;
};

struct TangentOptions {
    Weighting weighting = Weighting::angle;
    bool split_uv_seams = true;
    bool split_mirror = true;
    bool split_rotation = false;
    bool split_fans = true;
    float rotation_angle = 90;
    bool own_bitangent = false;   ///< B follows V, instead of being w N x T.
    bool stored = false;          ///< Take the file's tangents. The rules above serve only faces that have none.
    bool split_materials = false; ///< Each material's faces get their tangents alone.

    bool operator==(const TangentOptions&) const = default;
};

/// How a shader turns a texel and three frames into a normal.
struct Decoding {
    ShaderRule rule = ShaderRule::pixel; ///< Never `automatic`.
    Green green = Green::up;
    Fault fault = Fault::none;
    Blue blue = Blue::read; ///< With `rebuild`, Z is what makes the texel's X and Y a unit vector.

    bool operator==(const Decoding&) const = default;
};

struct Recipe {
    Preset preset = Preset::mikktspace; ///< Never `automatic`.
    std::string reason{};               ///< Why this preset, for people.
    Diagonal diagonal = Diagonal::first;
    NormalOptions normals{};
    TangentOptions tangents{};
    Decoding decoding{};
    bool sets_stored_aside = false; ///< The engine makes its own tangents, whatever the file stores.

    std::optional<bool> flip_v{};
    std::optional<int> uv_set{};
    Packing packing = Packing::automatic; ///< As `packing_of` gives it.

    MeshOptions mesh_options() const { return {diagonal, flip_v, uv_set}; }
    bool operator==(const Recipe&) const = default;
};

/// The presets that compute tangents.
inline constexpr std::array computed_presets{Preset::crytek, Preset::mikktspace, Preset::sized, Preset::lengyel};

TangentOptions preset_options(Preset preset);

/// The green direction that the engine reads a map in. Every engine's glTF importer knows that glTF's maps are green
/// up.
Green expected_green(Engine engine, bool is_bound_by_gltf);

/// The pipeline's, but `rgb` in place of `automatic` where the engine or the format would not unpack X from alpha.
Packing packing_of(const Pipeline& pipeline, const Model& model);

/// Only the bindings of `normal_maps` matter, not whether they decoded.
/// Throws `Error` if the pipeline asks for stored tangents or normals and the model has none.
Recipe resolve(const Pipeline& pipeline, const Model& model, const Textures& normal_maps);

/// Sets the tangents, the shader rule and the reading of the map that the engine uses.
Pipeline with_engine(Pipeline pipeline, Engine engine);

/// Sets the preset and drops the overrides of its weighting and split rules.
Pipeline with_preset(Pipeline pipeline, Preset preset);

Pipeline with_cure(Pipeline pipeline, const Cure& cure);

} // namespace tbn
