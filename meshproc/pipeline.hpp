#pragma once
// A `Pipeline` is what the user asked for, with "auto" and overrides. `resolve` turns it into a `Recipe`, in which
// everything is decided.

#include "meshproc/model.hpp"

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace tbn {

enum class Preset : std::uint8_t { automatic, crytek, mikktspace, sized, lengyel, file };
enum class Weighting : std::uint8_t { uv_area, angle, size, none };
enum class NormalSource : std::uint8_t { automatic, file, computed };
enum class Diagonal : std::uint8_t { first, second, shortest };
enum class ShaderRule : std::uint8_t { automatic, pixel, vertex, normalized, orthonormal, derivative };
enum class Green : std::uint8_t { up, down };
enum class Engine : std::uint8_t { none, blender, unity, unity_builtin, unreal, godot, gltf, godot_mikktspace };
enum class Blue : std::uint8_t { read, rebuild };
enum class Fault : std::uint8_t { none, ignore_sign, sign_twice, srgb, swap_rg, flip_red };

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

    bool operator==(const Recipe&) const = default;
};

/// The presets that compute tangents.
inline constexpr std::array computed_presets{Preset::crytek, Preset::mikktspace, Preset::sized, Preset::lengyel};

TangentOptions preset_options(Preset preset);

/// The green direction that the engine reads a map in. Every engine's glTF importer knows that glTF's maps are green
/// up.
Green expected_green(Engine engine, bool is_bound_by_gltf);

/// Only the bindings of `normal_maps` matter, not whether they decoded.
/// Throws `Error` if the pipeline asks for stored tangents or normals and the model has none.
Recipe resolve(const Pipeline& pipeline, const Model& model, const Textures& normal_maps);

/// Sets the tangents, the shader rule and the reading of the map that the engine uses.
Pipeline with_engine(Pipeline pipeline, Engine engine);

/// Sets the preset and drops the overrides of its weighting and split rules.
Pipeline with_preset(Pipeline pipeline, Preset preset);

/// A split rule that a pipeline can switch.
struct SplitRule {
    std::string_view name;
    std::optional<bool> Pipeline::*override;
    bool (*in_force)(const Recipe&);
};
std::span<const SplitRule> split_rules();

/// The public names of an enumeration's values, in their order. The argument only picks the type.
std::span<const std::string_view> names_of(Preset);
std::span<const std::string_view> names_of(Weighting);
std::span<const std::string_view> names_of(NormalSource);
std::span<const std::string_view> names_of(Diagonal);
std::span<const std::string_view> names_of(ShaderRule);
std::span<const std::string_view> names_of(Green);
std::span<const std::string_view> names_of(Blue);
std::span<const std::string_view> names_of(Engine);
std::span<const std::string_view> names_of(Fault);
std::span<const std::string_view> names_of(Severity);
std::span<const std::string_view> names_of(Blame);

template <class Enum>
std::string_view name_of(Enum value) {
    return names_of(value)[static_cast<std::size_t>(value)];
}

} // namespace tbn
