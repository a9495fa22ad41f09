// tinyobjloader's MTL reader loses maps over the order of their options and the case of their keywords, so MTL is read
// here.

#include "meshproc/io/obj/mtl.hpp"

#include "meshproc/io/find_file.hpp"
#include "meshproc/io/obj/obj_piece.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tbn {
namespace {

/// Takes up to `most` numbers off the front of `words`.
std::vector<float> take_numbers(std::string_view& words, std::size_t most) {
    std::vector<float> numbers;
    for (std::string_view rest = words; numbers.size() < most; words = rest) {
        const std::optional<float> number = parse_number(take_word(rest));
        if (!number)
            break;
        numbers.push_back(std::isfinite(*number) ? *number : 1);
    }
    return numbers;
}

struct MapStatement {
    MapBinding binding;
    UvMapping uvs;
};

void apply_option(MapStatement& map, std::string_view option, std::span<const float> numbers) {
    if (option == "-bm" && !numbers.empty())
        map.binding.strength = numbers[0];
    for (int axis = 0; axis < std::min(2, static_cast<int>(numbers.size())); ++axis) {
        const float number = numbers[static_cast<std::size_t>(axis)];
        if (option == "-s" && number != 0)
            map.uvs.transform[axis][axis] = number;
        if (option == "-o")
            map.uvs.transform[2][axis] = number;
    }
}

/// Options may stand on either side of the name, and the name may hold spaces.
MapStatement read_map(std::string_view words) {
    constexpr std::string_view one_word_options = " -blendu -blendv -cc -clamp -imfchan -type -colorspace ";
    constexpr std::string_view number_options = " -bm -o -s -t -mm -boost -texres ";
    MapStatement map;
    std::string_view name;
    for (std::string_view word; !(word = take_word(words)).empty() && word != "#";) {
        const std::string option = lowercase(word);
        if (one_word_options.find(' ' + option + ' ') != std::string_view::npos) {
            const std::string value = lowercase(take_word(words));
            if (option == "-clamp" && value == "on")
                map.binding.wrap_u = map.binding.wrap_v = Wrap::clamp;
            if (const std::size_t channel = std::string_view("rgbm").find(value);
                option == "-imfchan" && value.size() == 1 && channel < 4)
                map.binding.channel = static_cast<Channel>(channel);
        } else if (number_options.find(' ' + option + ' ') != std::string_view::npos) {
            apply_option(map, option, take_numbers(words, option == "-bm" ? 1 : 3));
        } else if (word.starts_with('#') && std::filesystem::path(name).has_extension()) {
            break;
        } else {
            name = {name.empty() ? word.begin() : name.begin(), word.end()};
        }
    }
    map.binding.source.name = unquote(name);
    return map;
}

/// `keyword` is in lower case.
std::optional<Slot> slot_of(std::string_view keyword, bool by_blender) {
    using Spelling = std::pair<Slot, std::string_view>;
    constexpr std::array other_spellings{
        Spelling{Slot::normal, "map_kn"},       Spelling{Slot::normal, "map_norm"},
        Spelling{Slot::normal, "map_normal"},   Spelling{Slot::normal, "bump"},
        Spelling{Slot::normal, "map_bump"},     Spelling{Slot::displacement, "map_disp"},
        Spelling{Slot::reflection, "map_refl"}, Spelling{Slot::opacity, "map_opacity"}};
    for (const std::span<const Spelling> spellings :
         {std::span<const Spelling>(mtl_map_keywords), std::span<const Spelling>(other_spellings)})
        for (const auto& [slot, spelling] : spellings)
            if (lowercase(spelling) == keyword)
                // Blender writes its roughness and metal maps into these two.
                return by_blender && slot == Slot::gloss        ? Slot::roughness
                       : by_blender && slot == Slot::reflection ? Slot::metal
                                                                : slot;
    return {};
}

/// The statements of one material, of which some outrank others whatever their order.
struct MaterialReader {
    RawMaterial& raw;
    bool has_roughness = false;
    bool has_dissolve = false;

    void bind(const std::string& keyword, Slot slot, MapStatement map, std::set<std::string>& unread) {
        const std::optional<MapBinding>& normal_map = raw.material.normal_map;
        map.binding.may_be_height = keyword.ends_with("bump");
        if (slot == Slot::normal && normal_map && normal_map->may_be_height != map.binding.may_be_height &&
            normal_map->source.name != map.binding.source.name)
            unread.insert("the bump map " +
                          excerpt(last_name((map.binding.may_be_height ? map.binding : *normal_map).source.name)));
        if (!map.binding.may_be_height || !normal_map || normal_map->may_be_height)
            raw.bind(slot, std::move(map.binding), map.uvs);
    }

    void set(std::string_view written, std::vector<float> numbers) {
        constexpr std::string_view kept_as_text = " ka ks ni illum tf sharpness ps pc pcr aniso anisor ";
        Material& material = raw.material;
        const std::string keyword = lowercase(written);
        if (kept_as_text.find(' ' + keyword + ' ') != std::string_view::npos)
            material.mtl_values.push_back(fmt::format("{} {}", written, fmt::join(numbers, " ")));
        const float first = numbers[0];
        numbers.resize(3, first); // One number is a grey.
        if (keyword == "kd")
            material.color = {numbers[0], numbers[1], numbers[2], material.color.a};
        else if (keyword == "ke")
            material.emission = {numbers[0], numbers[1], numbers[2]};
        else if (keyword == "pm")
            material.metallic = first;
        else if (keyword == "pr" && first >= 0)
            material.roughness = first, has_roughness = true;
        else if (keyword == "ns" && first >= 0 && !has_roughness)
            material.roughness = 1 - std::sqrt(std::min(first, 1000.0F) / 1000); // As Blender converts it.
        else if (keyword == "d" || (keyword == "tr" && !has_dissolve))
            set_opacity(keyword == "d" ? first : 1 - first);
        has_dissolve |= keyword == "d";
    }

    /// Some exporters mix up d and Tr, and nobody means a material to be wholly invisible.
    void set_opacity(float opacity) const { raw.material.color.a = opacity > 0 ? opacity : 1; }
};

} // namespace

void read_mtl(const TextFile& file, const std::filesystem::path& folder, RawModel& raw) {
    const Array<char> text = file.read(0, file.size());
    const bool by_blender = view_of(text).starts_with("# Blender");
    std::optional<MaterialReader> material;
    for (auto begin = text.begin(), end = begin; begin != text.end(); begin = end + 1) {
        end = std::find_if(begin, text.end(), is_line_end);
        std::string_view words(begin, end);
        const std::string_view written = take_word(words);
        const std::string keyword = lowercase(written);
        if (keyword == "newmtl") {
            raw.materials.push_back({.material = {.name = std::string(obj::name_without_comment(words))},
                                     .folder = folder,
                                     .map_replaces_color = true,
                                     .is_from_mtl = true});
            material.emplace(MaterialReader{raw.materials.back()});
        } else if (!material || keyword.empty()) {
            continue;
        } else if (const std::optional<Slot> slot = slot_of(keyword, by_blender); slot || keyword.starts_with("map_")) {
            MapStatement map = read_map(words);
            if (map.binding.source.name.empty())
                continue;
            raw.model.images.push_back(map.binding.source);
            raw.image_folders.push_back(folder);
            if (slot)
                material->bind(keyword, *slot, std::move(map), raw.model.unread);
            else
                raw.model.unread.insert("the maps of " + excerpt(written));
        } else if (words = obj::without_comment(words); !words.empty()) {
            if (std::vector<float> numbers = take_numbers(words, 3); !numbers.empty())
                material->set(written, std::move(numbers));
        }
    }
}

} // namespace tbn
