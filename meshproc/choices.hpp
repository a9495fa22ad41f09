#pragma once
// The choices that make up a pipeline, and their public names.

#include "meshproc/split.hpp"

#include <array>

namespace tbn {

enum class Preset : std::uint8_t { automatic, crytek, mikktspace, sized, lengyel, file };
enum class Weighting : std::uint8_t { uv_area, angle, size, none };
enum class NormalSource : std::uint8_t { automatic, file, computed, weighted, islands, flat };
enum class Diagonal : std::uint8_t { first, second, shortest, flipped };
enum class ShaderRule : std::uint8_t { automatic, pixel, vertex, normalized, orthonormal, derivative };
enum class Green : std::uint8_t { up, down };
enum class Blue : std::uint8_t { read, rebuild };
enum class Engine : std::uint8_t { none, blender, unity, unity_builtin, unreal, godot, gltf, godot_mikktspace };
enum class Fault : std::uint8_t { none, ignore_sign, sign_twice, srgb, swap_rg, flip_red, turn };
/// How a normal map's file holds its vectors.
enum class Packing : std::uint8_t { automatic, rgb, alpha, premultiplied };

/// Defines `names_of(Enum)`: the public names of an enumeration's values, in their order.
#define TBN_NAMES(Enum, ...)                                                                                           \
    inline std::span<const std::string_view> names_of(Enum) {                                                          \
        static constexpr auto names = std::to_array<std::string_view>({__VA_ARGS__});                                  \
        return names;                                                                                                  \
    }

TBN_NAMES(Preset, "auto", "crytek", "mikktspace", "sized", "lengyel", "file")
TBN_NAMES(Weighting, "uv-area", "angle", "size", "none")
TBN_NAMES(NormalSource, "auto", "file", "computed", "weighted", "islands", "flat")
TBN_NAMES(Diagonal, "first", "second", "shortest", "flipped")
TBN_NAMES(ShaderRule, "auto", "pixel", "vertex", "normalized", "orthonormal", "derivative")
TBN_NAMES(Green, "up", "down")
TBN_NAMES(Blue, "read", "rebuild")
TBN_NAMES(Engine, "none", "blender", "unity", "unity-builtin", "unreal", "godot", "gltf", "godot-mikktspace")
TBN_NAMES(Fault, "none", "ignore-sign", "sign-twice", "srgb", "swap-rg", "flip-red", "turn")
TBN_NAMES(Packing, "auto", "rgb", "alpha", "premultiplied")

template <class Enum>
std::string_view name_of(Enum value) {
    return names_of(value)[static_cast<std::size_t>(value)];
}

/// A change to a pipeline. What is empty stays as it is.
struct Cure {
    std::optional<Preset> tangents{}; ///< With none of its rules overridden.
    std::optional<ShaderRule> shader{};
    std::optional<Green> green{};
    std::optional<Fault> fault{};
    std::optional<NormalSource> normals{};
    std::optional<Split> rule_on{}, rule_off{};
    std::optional<float> crease_angle{};
    std::optional<Diagonal> diagonal{};
    std::optional<bool> flip_v{};
    std::optional<int> uv_set{};
    std::optional<Blue> blue{};
    std::optional<Packing> packing{};
    std::optional<float> strength{};

    bool empty() const { return *this == Cure{}; }
    bool operator==(const Cure&) const = default;
};

/// Both changes. Where they differ, the second wins.
Cure combined(Cure first, const Cure& second);

} // namespace tbn
