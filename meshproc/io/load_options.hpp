#pragma once

#include "meshproc/model.hpp"

#include <memory>
#include <string>

namespace tbn {

/// The input's up axis. `automatic` is Z for ASE and for blender-mesh JSON that is not marked as Y up, else Y.
enum class UpAxis : std::uint8_t { automatic, y, z };

/// How the rows of a vertex dump form triangles.
enum class DumpTopology : std::uint8_t { list, strip };
TBN_NAMES(DumpTopology, "list", "strip")

class FileFinder;

/// The maps that such an image fills, each with its channel.
inline std::vector<std::pair<Slot, Channel>> slots_of(BindSlot slot) {
    if (slot == BindSlot::orm)
        return {{Slot::occlusion, Channel::red}, {Slot::metal, Channel::blue}, {Slot::roughness, Channel::green}};
    constexpr std::array slots{Slot::color, Slot::normal, Slot::occlusion, Slot::roughness, Slot::metal, Slot::opacity};
    return {{slots[static_cast<std::size_t>(slot)], Channel::any}};
}

/// The map that fills this slot, or null. An image that serves as both roughness and metal is also `orm`.
inline const MapBinding* bound_map(const Material& material, BindSlot where) {
    const MapBinding* map = material.map(slots_of(where).back().first);
    const MapBinding* metal = material.map(Slot::metal);
    return where != BindSlot::orm || (map != nullptr && metal != nullptr && map->source.key() == metal->source.key())
               ? map
               : nullptr;
}

struct LoadOptions {
    LoadOptions(UpAxis its_up = UpAxis::automatic) : up(its_up) {}

    UpAxis up;
    std::string encoding; ///< Of text with no byte-order mark, as ICU calls it. Empty for UTF-8, which glTF always is.
    std::map<Role, std::string> columns; ///< Of a vertex dump. "none" leaves a role empty.
    std::optional<DumpTopology> topology;
    Bindings bindings;
    bool requires_bindings = true;      ///< A binding whose material or file is missing is an error.
    std::filesystem::path textures;     ///< A folder whose images are bound by their names, where `bindings` has none.
    Green preferred_green = Green::up;  ///< Chooses between two versions of a normal map in that folder.
    std::shared_ptr<FileFinder> finder; ///< Models that share one list each folder only once. It sees no later change.

    bool operator==(const LoadOptions&) const = default;
};

bool is_known_encoding(const std::string& name);

} // namespace tbn
