#include "meshproc/io/texture_names.hpp"

#include "meshproc/error.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/image_formats.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tbn {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Where a name's tile number stands, and how long that is.
std::pair<std::size_t, std::size_t> udim_place(std::string_view name) {
    if (const std::size_t token = lowercase(name).rfind("<udim>"); token != std::string::npos)
        return {token, 6};
    const std::size_t dot = name.rfind('.');
    if (dot == std::string_view::npos || dot < 5 || (name[dot - 5] != '.' && name[dot - 5] != '_'))
        return {0, 0};
    const std::string_view digits = name.substr(dot - 4, 4);
    const bool is_tile = std::ranges::all_of(digits, is_digit) && digits > "1000" && digits <= "1100" &&
                         (digits != "1024" || name[dot - 5] == '.');
    return {dot - 4, is_tile ? 4 : 0};
}

/// "T_OldChair2_BaseColor" has t, old, chair, 2, base and color.
Words words_of(std::string_view name) {
    const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
    Words words(1);
    for (std::size_t i = 0; i < name.size(); ++i) {
        const char c = name[i], before = i > 0 ? name[i - 1] : ' ';
        const bool parts = static_cast<unsigned char>(c) < 128 && std::isalnum(static_cast<unsigned char>(c)) == 0;
        if (parts || (is_upper(c) && !is_upper(before)) || (is_digit(c) && !is_digit(before)))
            words.emplace_back();
        if (!parts)
            words.back() += c;
    }
    std::erase(words, "");
    std::ranges::transform(words, words.begin(), fold_name);
    return words;
}

bool is_among(std::string_view word, std::string_view list) {
    return fmt::format(" {} ", list).find(fmt::format(" {} ", word)) != std::string::npos;
}

/// Without the words that only say "material" or "texture".
Words subject_of(Words words, bool keeps_end = false) {
    if (words.size() > 1 && is_among(words.front(), "t tx tex m mi mat mtl sm"))
        words.erase(words.begin());
    if (words.size() > 1 && is_among(words.back(), "mat mtl material") && !keeps_end)
        words.pop_back();
    return words;
}

std::string joined(std::span<const std::string> words) {
    return fmt::to_string(fmt::join(words, ""));
}

/// The last words of a name, written as one.
constexpr std::array<std::pair<BindSlot, std::string_view>, 6> endings{
    {{BindSlot::color, "basecolor basecolour albedo albedotransparency basemap diffuse diff color colour col bc d"},
     {BindSlot::normal, "normal normals normalmap nor norm nrm nml ddn n"},
     {BindSlot::orm, "occlusionroughnessmetallic orm arm"},
     {BindSlot::roughness, "roughness rough r"},
     {BindSlot::metal, "metallic metalness metal m"},
     {BindSlot::opacity, "opacity alpha"}}};

struct NamedImage {
    fs::path path;
    BindSlot slot = BindSlot::color;
    Words subject{};
    std::optional<Green> green{};
};

std::optional<NamedImage> read_name(const fs::path& path, const std::multimap<std::string, std::string>& by_key) {
    std::string name = utf8(path.filename());
    const auto [tile_at, tile_length] = udim_place(name);
    Words words = words_of(tile_length > 0 ? name.substr(0, tile_at) : utf8(path.stem()));
    NamedImage image{path};
    const auto last = [&](std::size_t count) {
        return count <= words.size() ? joined(std::span(words).last(count)) : "?";
    };
    for (std::size_t count = 2; count > 0; --count) {
        const bool is_down = is_among(last(count), "dx directx"), is_up = is_among(last(count), "gl ogl opengl");
        if (is_down || is_up || is_among(last(count), "1k 2k 4k 8k 16k 512 1024 2048 4096 8192 8bit 16bit")) {
            image.green = is_down ? Green::down : is_up ? Green::up : image.green;
            words.resize(words.size() - count);
            count = 3;
        }
    }
    for (std::size_t count = 3; count > 0; --count)
        for (const auto& [slot, list] : endings)
            if (is_among(last(count), list)) {
                words.resize(words.size() - count);
                // These words make it another kind of map, unless they are a material's name.
                const bool ends_in_material = !words.empty() && by_key.contains(words.back());
                if (!words.empty() && !ends_in_material &&
                    is_among(words.back(), "bent world object space detail emissive emission specular coat subsurface"))
                    return {};
                image.slot = slot;
                image.subject = subject_of(words, ends_in_material);
                if (!by_key.contains(joined(subject_of(words))))
                    return image;
                image.subject = subject_of(std::move(words));
                return image;
            }
    return {};
}

} // namespace

std::string describe_binding(const Bindings::key_type& place, const std::string& file) {
    return fmt::format("{} is the {} map of {}.", excerpt(utf8(fs::path(file).filename())), name_of(place.second),
                       excerpt(place.first));
}

std::vector<fs::path> udim_tiles(const fs::path& path) {
    std::vector<fs::path> tiles;
    std::error_code absent;
    for (int tile = 1001; tile <= 1100 && names_udim_tile(utf8(path.filename())); ++tile)
        if (const fs::path file = with_udim_tile(utf8(path), tile); fs::is_regular_file(file, absent))
            tiles.push_back(file);
    return tiles;
}

bool names_udim_tile(std::string_view name) {
    return udim_place(name).second > 0;
}

std::string with_udim_tile(std::string_view name, int tile) {
    const auto [at, length] = udim_place(name);
    return length == 0 ? std::string(name) : std::string(name).replace(at, length, std::to_string(tile));
}

TextureMatches match_textures(std::span<const std::string> materials, const fs::path& model,
                              std::span<const fs::path> images, bool trusts_any, Green preferred) {
    std::multimap<std::string, std::string> by_key;
    for (const std::string& material : materials)
        by_key.emplace(joined(subject_of(words_of(material))), material);
    const std::string model_key = joined(subject_of(words_of(utf8(model.stem()))));

    // A rank says whether it names the material, whether it names the model, and how its green suits.
    using Rank = std::tuple<bool, bool, int>;
    std::map<std::pair<std::string, BindSlot>, std::map<Rank, std::vector<fs::path>>> offers;
    std::set<std::string> tile_sets;
    for (const fs::path& path : images) {
        const std::optional<NamedImage> image = read_name(path, by_key);
        if (!image || !tile_sets.insert(with_udim_tile(utf8(path), 1001)).second)
            continue;
        const std::string subject = joined(image->subject);
        const bool names_model = subject.starts_with(model_key) || (!subject.empty() && model_key.starts_with(subject));
        const int green = !image->green ? 1 : image->green == preferred ? 2 : 0;
        bool is_named = false;
        for (std::size_t skipped = 0; skipped < image->subject.size() && !is_named; ++skipped)
            for (auto [at, end] = by_key.equal_range(joined(std::span(image->subject).subspan(skipped))); at != end;
                 ++at, is_named = true)
                offers[{at->second, image->slot}][{true, skipped == 0 || names_model, green}].push_back(path);
        if (!is_named && materials.size() == 1 && (names_model || trusts_any))
            offers[{materials[0], image->slot}][{false, names_model, green}].push_back(path);
    }

    TextureMatches matches;
    for (const auto& [place, ranked] : offers) {
        const std::vector<fs::path>& best = ranked.rbegin()->second;
        if (best.size() == 1) {
            matches.bindings[place] = utf8(best[0]);
            continue;
        }
        const auto shown = [&](const fs::path& path) {
            return excerpt(utf8(best[0].filename() == best[1].filename()
                                    ? path.parent_path().filename() / path.filename()
                                    : path.filename()));
        };
        matches.problems.push_back(fmt::format("{} and {} suit the {} slot of {} equally, so neither is bound.",
                                               shown(best[0]), shown(best[1]), name_of(place.second),
                                               excerpt(place.first)));
    }
    if (offers.empty() && !materials.empty())
        matches.problems.push_back(fmt::format("No image in the folder is named after a material, such as {}.",
                                               excerpt(materials[0] + "_Normal.png")));
    return matches;
}

std::vector<fs::path> images_in(const fs::path& folder) {
    constexpr int depth = 2;
    std::error_code error;
    std::vector<fs::path> images;
    fs::recursive_directory_iterator entry(fs::absolute(folder / ".").lexically_normal(),
                                           fs::directory_options::skip_permission_denied, error);
    if (error)
        throw Error(printable(utf8(folder)), "this is not a folder that can be read");
    for (; !error && entry != fs::end(entry); entry.increment(error)) {
        const bool is_hidden = utf8(entry->path().filename()).starts_with('.');
        if (is_hidden || entry.depth() >= depth)
            entry.disable_recursion_pending();
        if (std::error_code unreadable;
            !is_hidden && has_image_extension(entry->path()) && entry->is_regular_file(unreadable))
            images.push_back(entry->path());
    }
    std::ranges::sort(images);
    return images;
}

std::vector<std::string> material_names(const Model& model) {
    std::set<std::string> names;
    for (const Material& material : model.materials)
        names.insert(material.own_name());
    return {names.begin(), names.end()};
}

Bindings offer_textures(const Model& model, Green preferred) {
    std::map<std::string, const Material*> by_name;
    for (const Material& material : model.materials)
        by_name.emplace(material.own_name(), &material);
    std::set<fs::path> images;
    FileFinder finder;
    std::vector<fs::path> folders = finder.search_folders(model.path.parent_path());
    for (const auto& [folded, name] : finder.list(folders[0])) // Such as "crate_textures".
        if (folded.starts_with(fold_name(utf8(model.path.stem()))) || folded.find("textures") != std::string::npos)
            folders.push_back(folders[0] / name);
    for (const fs::path& folder : folders)
        for (const auto& [folded, name] : finder.list(folder))
            if (has_image_extension(name))
                images.insert(fs::absolute(folder / name).lexically_normal());
    Bindings offer =
        match_textures(material_names(model), model.path, std::vector(images.begin(), images.end()), false, preferred)
            .bindings;
    std::erase_if(offer, [&](const auto& entry) {
        const MapBinding* map = by_name.at(entry.first.first)->map(slots_of(entry.first.second).back().first);
        return (map != nullptr && map->source.found()) || !is_with_model(entry.second, model.path.parent_path());
    });
    return offer;
}

} // namespace tbn
