// The images that the user gives to materials, and sets of UDIM tiles.

#include "meshproc/io/files.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/io/texture_names.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

namespace fs = std::filesystem;

void bind(RawMaterial& raw, BindSlot where, const std::string& file) {
    Material& material = raw.material;
    for (const auto& [slot, channel] : slots_of(where)) {
        material.rebound.set(slot);
        const MapBinding* opacity = material.map(Slot::opacity);
        const bool holds_opacity = slot == Slot::color && opacity != nullptr && material.color_map &&
                                   opacity->source.key() == material.color_map->source.key();
        if (file == "none") {
            if (holds_opacity)
                material.unbind(Slot::opacity);
            material.unbind(slot);
            continue;
        }
        // It lies as the map that it replaces did.
        MapBinding binding = material.map(slot) != nullptr ? *material.map(slot) : MapBinding();
        binding.source = {utf8(fs::path(file).filename()), file};
        binding.channel = channel;
        if (holds_opacity)
            material.other_maps[Slot::opacity].source = binding.source;
        binding.may_be_height = false;
        if (material.map(slot) == nullptr) { // With no map, the value was the whole of it.
            material.color = slot == Slot::color     ? vec4(1, 1, 1, material.color.a)
                             : slot == Slot::opacity ? vec4(vec3(material.color), 1)
                                                     : material.color;
            material.roughness = slot == Slot::roughness ? 1 : material.roughness;
            material.metallic = slot == Slot::metal ? 1 : material.metallic;
        }
        material.bind(slot, std::move(binding));
    }
}

/// 1001 for the unit square. Nothing for a face outside the tiles that have numbers.
std::optional<int> tile_of(const Attribute<vec2>& uvs, Index face) {
    if (!uvs.has(3 * face) || !uvs.has(3 * face + 1) || !uvs.has(3 * face + 2))
        return {};
    const vec2 tile = glm::floor((uvs[3 * face] + uvs[3 * face + 1] + uvs[3 * face + 2]) / 3.0F);
    return tile.x >= 0 && tile.x < 10 && tile.y >= 0 && tile.y < 100
               ? std::optional(1001 + int(tile.x) + 10 * int(tile.y))
               : std::nullopt;
}

bool is_tiled(const MapBinding& map) {
    return !map.source.embedded && names_udim_tile(map.source.name);
}

} // namespace

void apply_bindings(RawModel& raw, const LoadOptions& options) {
    Model& model = raw.model;
    std::vector<std::string> names;
    for (const RawMaterial& entry : raw.materials)
        names.push_back(entry.material.name);
    Bindings bindings = options.bindings;
    if (!options.textures.empty()) {

        TextureMatches matches =
            match_textures(names, model.path, images_in(options.textures), true, options.preferred_green);
        for (const std::string& problem : matches.problems)
            report(model.repairs, "textures-unmatched", problem);
        std::erase_if(matches.bindings, [&](const auto& match) {
            return bindings.contains(match.first) || bindings.contains({"*", match.first.second});
        });

        model.matched_textures = matches.bindings;
        bindings.merge(matches.bindings);
    }
    for (const bool is_for_all : {true, false})
        for (const auto& [place, file] : bindings) {
            const auto named = std::ranges::find(names, place.first);
            if ((place.first == "*") != is_for_all)
                continue;
            if (options.requires_bindings && file != "none" && !names_udim_tile(file))
                const InputFile must_open(file);
            if (named == names.end() && !is_for_all && options.requires_bindings)
                throw Error(printable(utf8(model.path)), "it has no material named " + excerpt(place.first),
                            "Its materials are " +
                                listed_with("and", std::span(names).first(std::min<std::size_t>(names.size(), 20))));
            for (RawMaterial& entry :
                 is_for_all ? std::span(raw.materials)
                            : std::span(raw.materials)
                                  .subspan(std::size_t(named - names.begin()), named == names.end() ? 0 : 1))
                bind(entry, place.second, file);
        }
    // Once all its normal maps are loose files, the format says nothing about them.
    const auto is_loose = [](const RawMaterial& entry) { return entry.material.rebound.has(Slot::normal); };
    if (std::ranges::any_of(raw.materials, is_loose))
        model.traits.is_green_up &= std::ranges::any_of(
            raw.materials, [&](const RawMaterial& entry) { return entry.material.normal_map && !is_loose(entry); });
}

void split_udim_tiles(RawModel& raw, FileFinder& finder) {
    Mesh& mesh = raw.model.mesh;
    std::vector<std::optional<Index>> sets(raw.materials.size()); // That of each material's first tiled map.
    for (std::size_t i = 0; i < sets.size(); ++i)
        each_map(raw.materials[i].material,
                 [&](Slot, const MapBinding& map) { sets[i] = !sets[i] && is_tiled(map) ? map.uv_set : sets[i]; });
    if (std::ranges::none_of(sets, &std::optional<Index>::has_value))
        return;

    const auto for_tile = [&](RawMaterial entry, int tile) {
        bool is_set = false;
        each_map(entry.material, [&](Slot, MapBinding& map) {
            if (!is_tiled(map))
                return;
            ImageSource source{with_udim_tile(map.source.name, tile),
                               map.source.path.empty() ? "" : with_udim_tile(utf8(map.source.path), tile)};
            const fs::path folder = entry.folder.empty() ? raw.model.path.parent_path() : entry.folder;
            std::error_code absent;
            // A number may be just a number. Then the one image serves every tile.
            if (map.source.name.find('<') == std::string::npos &&
                !(source.found() ? fs::exists(source.path, absent) : !finder.find(source.name, folder).empty()))
                return;
            is_set |= source.name != map.source.name;
            map.source = std::move(source);
        });
        return std::pair(std::move(entry), is_set);
    };
    std::vector<RawMaterial> materials;
    std::map<std::pair<Index, int>, Index> numbers;
    std::map<Index, Index> unchanged;
    for (Index face = 0; face < mesh.face_count(); ++face) {
        const Index old = mesh.materials[face];
        const int tile = sets[old] ? tile_of(mesh.uv_set(*sets[old]), face).value_or(1001) : 0;
        const auto [entry, is_new] = numbers.try_emplace({old, tile}, count_of(materials));
        if (is_new) {
            auto [material, is_changed] = for_tile(raw.materials[old], tile);
            material.material.tile_of = material.material.name;
            material.material.name += is_changed && tile != 1001 ? fmt::format(" {}", tile) : "";
            entry->second = is_changed ? entry->second : unchanged.try_emplace(old, entry->second).first->second;
            if (entry->second == materials.size())
                materials.push_back(std::move(material));
        }
        mesh.materials[face] = entry->second;
    }
    raw.model.has_udim_tiles = std::ranges::any_of(
        materials, [](const RawMaterial& entry) { return entry.material.name != entry.material.tile_of; });
    raw.materials = std::move(materials);
}

} // namespace tbn
