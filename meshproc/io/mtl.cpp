#include "meshproc/io/mtl.hpp"

#include "meshproc/io/obj_piece.hpp"
#include "meshproc/io/text.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <sstream>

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

/// tinyobjloader needs the options first, each with all of its numbers, and then the bare name.
std::string tidy_map(std::string_view words) {
    constexpr std::string_view one_word_options = " -blendu -blendv -cc -clamp -imfchan -type -colorspace ";
    constexpr std::string_view number_options = " -bm -o -s -t -mm -boost -texres ";
    std::string options;
    std::string_view name;
    for (std::string_view word; !(word = take_word(words)).empty() && word != "#";) {
        const std::string option = fmt::format(" {} ", lowercase(word));
        if (one_word_options.find(option) != std::string_view::npos) {
            const std::string value = lowercase(take_word(words));
            options += option == " -clamp " && value == "on" ? " -clamp on" : "";
        } else if (number_options.find(option) != std::string_view::npos) {
            const bool is_vector = option == " -o " || option == " -s ";
            std::vector<float> numbers = take_numbers(words, option == " -bm " ? 1 : 3);
            numbers.resize(is_vector ? 3 : 1, option == " -o " ? 0 : 1);
            if (is_vector || option == " -bm ")
                options += fmt::format("{}{}", option, fmt::join(numbers, " "));
        } else if (word.starts_with('#') && std::filesystem::path(name).has_extension()) {
            break;
        } else {
            name = {name.empty() ? word.begin() : name.begin(), word.end()};
        }
    }
    return unquote(name).empty() ? "" : fmt::format("{} {}", options, unquote(name));
}

/// The statement as tinyobjloader spells it, or nothing if it is not needed.
std::string tidy_statement(const std::string& keyword, std::string_view words) {
    using Spelling = std::pair<std::string_view, std::string_view>;
    constexpr std::array maps{Spelling{"map_kd", "map_Kd"},  Spelling{"bump", "bump"},   Spelling{"map_bump", "bump"},
                              Spelling{"norm", "norm"},      Spelling{"map_kn", "norm"}, Spelling{"map_norm", "norm"},
                              Spelling{"map_normal", "norm"}};
    constexpr std::array values{Spelling{"kd", "Kd"}, Spelling{"d", "d"},   Spelling{"tr", "Tr"},
                                Spelling{"ns", "Ns"}, Spelling{"pr", "Pr"}, Spelling{"pm", "Pm"}};
    if (const auto* map = std::ranges::find(maps, keyword, &Spelling::first); map != maps.end())
        return fmt::format("{}{}\n", map->second, tidy_map(words));
    const auto* value = std::ranges::find(values, keyword, &Spelling::first);
    words = obj::without_comment(words);
    std::vector<float> numbers = take_numbers(words, 3);
    if (value == values.end() || numbers.empty())
        return {};
    numbers.resize(3, float{numbers[0]}); // One number is a grey.
    return fmt::format("{} {}\n", value->second, fmt::join(numbers, " "));
}

std::optional<MapBinding> read_map(const std::string& name, const tinyobj::texture_option_t& options, UvMapping& uvs) {
    if (name.empty())
        return {};
    for (int axis = 0; axis < 2; ++axis) {
        uvs.transform[axis][axis] = options.scale[axis] == 0 ? 1 : options.scale[axis];
        uvs.transform[2][axis] = options.origin_offset[axis];
    }
    const Wrap wrap = options.clamp ? Wrap::clamp : Wrap::repeat;
    return MapBinding{.source = {.name = name}, .wrap_u = wrap, .wrap_v = wrap, .strength = options.bump_multiplier};
}

void read_statements(const std::string& statements, DraftMaterial& draft) {
    // Negative values show afterwards which of the two kinds of roughness were stated.
    std::istringstream lines("newmtl m\nKd 0.8 0.8 0.8\nNs -1\nPr -1\n" + statements);
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> parsed;
    tinyobj::LoadMtl(&numbers, &parsed, &lines, nullptr, nullptr);
    const tinyobj::material_t& source = parsed.front();

    Material& material = draft.material;
    // Some exporters mix up d and Tr, and nobody means a material to be wholly invisible.
    const float opacity = source.dissolve > 0 ? source.dissolve : 1;
    material.color = {source.diffuse[0], source.diffuse[1], source.diffuse[2], opacity};
    material.metallic = source.metallic;
    if (source.roughness >= 0)
        material.roughness = source.roughness;
    else if (source.shininess >= 0)
        material.roughness = 1 - std::sqrt(std::min(source.shininess, 1000.0F) / 1000); // As Blender converts it.
    material.color_map = read_map(source.diffuse_texname, source.diffuse_texopt, draft.color_uvs);
    material.normal_map = read_map(source.normal_texname, source.normal_texopt, draft.normal_uvs);
    if (!material.normal_map &&
        (material.normal_map = read_map(source.bump_texname, source.bump_texopt, draft.normal_uvs)))
        material.normal_map->may_be_height = true;
}

} // namespace

std::vector<DraftMaterial> read_mtl(const std::filesystem::path& path) {
    const TextFile file(path);
    const Array<char> text = file.read(0, file.size());
    std::vector<DraftMaterial> materials;
    std::vector<std::string> statements;
    for (auto begin = text.begin(), end = begin; begin != text.end(); begin = end + 1) {
        end = std::find_if(begin, text.end(), is_line_end);
        std::string_view words(begin, end);
        const std::string keyword = lowercase(take_word(words));
        if (keyword == "newmtl") {
            materials.push_back({.material = {.name = std::string(obj::name_without_comment(words))},
                                 .folder = path.parent_path(),
                                 .map_replaces_color = true});
            statements.emplace_back();
        } else if (!materials.empty() && !keyword.empty()) {
            statements.back() += tidy_statement(keyword, words);
        }
    }
    for (std::size_t i = 0; i < materials.size(); ++i)
        read_statements(statements[i], materials[i]);
    return materials;
}

} // namespace tbn
