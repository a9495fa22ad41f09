#pragma once

#include "meshproc/choices.hpp"
#include "meshproc/flags.hpp"
#include "meshproc/image.hpp"
#include "meshproc/text.hpp"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace tbn {

/// Bytes that stay in memory for as long as anyone holds them. They may be a part of a larger file.
class SharedBytes {
public:
    SharedBytes() = default;
    SharedBytes(std::shared_ptr<const void> owner, std::string_view bytes) : owner_(std::move(owner)), bytes_(bytes) {}
    template <class Text>
    SharedBytes(const std::shared_ptr<Text>& text) : owner_(text), bytes_(text ? *text : std::string_view()) {}

    explicit operator bool() const { return owner_ != nullptr; }
    std::string_view operator*() const { return bytes_; }

private:
    std::shared_ptr<const void> owner_;
    std::string_view bytes_;
};

/// An image that a model names or holds, not yet decoded.
struct ImageSource {
    std::string name{};           ///< For people: a file name with no folder, or an embedded image's name.
    std::filesystem::path path{}; ///< Where it was found. Empty if it is embedded or missing.
    SharedBytes embedded{};
    /// It lies outside the model's own folders. A stranger's model can name any private file, so no output may hold it
    /// unless the user allows that.
    bool is_outside = false;

    bool found() const { return embedded || !path.empty(); }
    /// Equal for sources of one image.
    std::pair<const void*, std::string> key() const { return {(*embedded).data(), path.empty() ? name : utf8(path)}; }
};

/// What a map does in a material.
enum class Slot : std::uint8_t {
    color,
    normal,
    opacity,
    roughness,
    metal,
    gloss, ///< MTL's `map_Ns`: white is smooth.
    occlusion,
    emission,
    specular,
    ambient,
    displacement,
    reflection,
    decal,
};

/// What an image can be bound as. `orm` holds occlusion, roughness and metal in red, green and blue.
enum class BindSlot : std::uint8_t { color, normal, orm, roughness, metal, opacity };
TBN_NAMES(BindSlot, "color", "normal", "orm", "roughness", "metal", "opacity")

/// The file for a slot of a material, which is given by its name. "*" stands for all materials, and "none" clears a
/// slot.
using Bindings = std::map<std::pair<std::string, BindSlot>, std::string>;

/// Where a map of one number keeps it. `any` is the grey, or for opacity the alpha of an image that has one.
enum class Channel : std::uint8_t { red, green, blue, alpha, any };

/// Takes a UV to `scale * uv + offset`.
struct UvScale {
    vec2 scale{1};
    vec2 offset{0};

    bool operator==(const UvScale&) const = default;
};

/// How a material uses an image.
struct MapBinding {
    ImageSource source{};
    Index uv_set = 0; ///< See `Mesh::uv_set`. Always 0 for a normal map.
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    float strength = 1;         ///< Scales a normal map's X and Y.
    bool may_be_height = false; ///< From a bump slot: only the pixels tell what it holds.
    Channel channel = Channel::any;
    Packing packing = Packing::automatic;    ///< How loading reads a normal map.
    std::optional<UvScale> from_first_set{}; ///< How its UV set follows from set 0, where it does.
};

/// Each number and colour is linear, and multiplies its map.
struct Material {
    std::string name{};
    vec4 color{0.8F, 0.8F, 0.8F, 1};
    float metallic = 0;
    float roughness = 0.5F;
    bool two_sided = false;
    std::optional<MapBinding> color_map{};
    std::optional<MapBinding> normal_map{};
    std::map<Slot, MapBinding> other_maps{};
    vec3 emission{0};
    std::optional<float> alpha_cutoff{};   ///< If set, the surface is solid from this opacity on, and absent below it.
    std::vector<std::string> mtl_values{}; ///< Statements that only MTL has a place for, such as "Ks 0.5 0.5 0.5".

    float transmission = 0; ///< How much light passes through it, as through glass.
    vec3 sheen{0};          ///< The colour of the soft shine on cloth.
    Flags<Slot> rebound{};  ///< Where the user's bindings have changed what the file says.
    std::string tile_of{};  ///< If it was made for one UDIM tile: the name of the file's material.

    /// What a binding calls it.
    const std::string& own_name() const { return tile_of.empty() ? name : tile_of; }
    /// Null if it has none.
    const MapBinding* map(Slot slot) const {
        if (slot == Slot::color || slot == Slot::normal) {
            const std::optional<MapBinding>& main = slot == Slot::color ? color_map : normal_map;
            return main ? &*main : nullptr;
        }
        const auto found = other_maps.find(slot);
        return found == other_maps.end() ? nullptr : &found->second;
    }
    void unbind(Slot slot) {
        if (slot == Slot::color || slot == Slot::normal)
            (slot == Slot::color ? color_map : normal_map).reset();
        other_maps.erase(slot);
    }
    void bind(Slot slot, MapBinding binding) {
        if (slot == Slot::color || slot == Slot::normal)
            (slot == Slot::color ? color_map : normal_map) = std::move(binding);
        else
            other_maps[slot] = std::move(binding);
    }
};

/// Calls `visit(slot, binding)` for each map of a material, constant or not.
template <class AnyMaterial, class Visit>
void each_map(AnyMaterial& material, Visit&& visit) {
    if (material.color_map)
        visit(Slot::color, *material.color_map);
    if (material.normal_map)
        visit(Slot::normal, *material.normal_map);
    for (auto& [slot, binding] : material.other_maps)
        visit(slot, binding);
}

} // namespace tbn
