#include "app/settings/labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tbn {
namespace {

/// A setting, a value and its label. Any other value is its own label, with a capital and without hyphens.
constexpr auto labels = std::to_array<std::array<std::string_view, 3>>({
    {"", "auto", "Automatic"},
    {"", "preset", "The tangent method's default"},
    {"engine", "none", "No engine"},
    {"engine", "unity", "Unity (URP, HDRP)"},
    {"engine", "unity-builtin", "Unity (built-in pipeline)"},
    {"engine", "gltf", "glTF viewer"},
    {"engine", "godot", "Godot since mid-2026"},
    {"engine", "godot-mikktspace", "Godot before mid-2026"},
    {"tangents", "mikktspace", "MikkTSpace"},
    {"tangents", "sized", "Size-weighted"},
    {"tangents", "file", "Stored in the file"},
    {"normal-map", "auto", "Model's own"},
    {"normal-map", "lines", "Test lines"},
    {"normal-map", "domes", "Test domes"},
    {"texture", "auto", "Model's own"},
    {"texture", "arrows", "U and V arrows"},
    {"environment", "auto", "Built-in studio"},
    {"green", "up", "OpenGL (green up)"},
    {"green", "down", "DirectX (green down)"},
    {"shader", "pixel", "Bitangent per pixel"},
    {"shader", "vertex", "Bitangent per vertex"},
    {"shader", "normalized", "Axes normalised per pixel"},
    {"shader", "orthonormal", "Axes made orthonormal"},
    {"shader", "derivative", "Axes from screen derivatives"},
    {"fault", "ignore-sign", "Tangent sign ignored, or used twice on B"},
    {"fault", "sign-twice", "Tangent sign applied to T as well"},
    {"fault", "srgb", "Map read as sRGB"},
    {"fault", "swap-rg", "Red and green swapped"},
    {"fault", "flip-red", "Red flipped"},
    {"fault", "turn", "Vectors turned a quarter"},
    {"weighting", "uv-area", "By UV area"},
    {"weighting", "angle", "By corner angle"},
    {"weighting", "size", "By face size"},
    {"weighting", "none", "Unweighted"},
    {"blue", "read", "Read from the map"},
    {"blue", "rebuild", "Rebuilt from red and green"},
    {"packing", "rgb", "XYZ in RGB"},
    {"packing", "alpha", "X in alpha (DXT5nm)"},
    {"packing", "premultiplied", "Premultiplied by alpha"},
    {"normals", "file", "Stored in the file"},
    {"normals", "computed", "From smoothing groups"},
    {"normals", "weighted", "Weighted by face size"},
    {"normals", "islands", "Hard at UV seams only"},
    {"normals", "flat", "Flat"},
    {"diagonal", "first", "From corner 0 to 2"},
    {"diagonal", "second", "From corner 1 to 3"},
    {"diagonal", "shortest", "The shorter one"},
    {"diagonal", "flipped", "The other way"},
    {"mode", "lit", "Simple light"},
    {"mode", "sss", "Subsurface glow"},
    {"mode", "stripes", "Zebra stripes"},
    {"mode", "normal", "Vertex normals"},
    {"mode", "tangent", "Tangents"},
    {"mode", "bitangent", "Bitangents"},
    {"mode", "shading-normal", "Shaded normals"},
    {"mode", "charts", "UV islands"},
    {"mode", "smoothing", "Smoothing groups"},
    {"mode", "stretch", "UV stretch"},
    {"mode", "colors", "Vertex colours"},
    {"mode", "weights", "Bone weights"},
    {"space", "3d", "The model"},
    {"space", "uv", "Its UV layout"},
    {"overlay", "charts", "UV islands"},
    {"overlay", "wire", "Wireframe"},
    {"seam-reasons", "smoothing", "Hard edges"},
    {"seam-reasons", "uv-seam", "UV seams"},
    {"compare", "off", "No comparison"},
    {"compare", "side", "Side by side"},
    {"compare", "diff", "Heat map"},
    {"compare", "grid", "Every tangent method"},
    {"compare", "rules", "Each split rule switched"},
    {"compare", "faults", "Each shader fault"},
    {"topology", "list", "Triangle list"},
    {"topology", "strip", "Triangle strip"},
    {"bits", "auto", "As the source has"},
});

/// For the middle of a sentence. Names keep their capitals.
std::string phrase_of(std::string_view setting, auto value) {
    std::string label = label_of(setting, name_of(value));
    const std::string_view word = std::string_view(label).substr(0, label.find(' '));
    if (word.substr(1) == lowercase(word.substr(1)))
        label[0] = lowercase(word)[0];
    return label;
}

/// With `in_full`, also what is in force by default.
std::vector<std::string> phrases_of(const Pipeline& pipeline, const Recipe& recipe, bool in_full) {
    const Recipe plain{.tangents = preset_options(recipe.preset)};
    std::vector<std::string> phrases{recipe.preset == Preset::file ? "The file's tangents"
                                                                   : label_of("tangents", name_of(recipe.preset))};
    const auto add = [&](bool wanted, std::string_view form, const auto&... values) {
        if (wanted)
            phrases.push_back(fmt::format(fmt::runtime(form), values...));
    };
    for (const SplitRow& row : split_table())
        if (row.rule && row.rule->in_force(recipe) != row.rule->in_force(plain))
            add(true,
                row.rule->in_force(recipe)       ? "split at {}"
                : row.reason == Split::smoothing ? "all edges smooth"
                                                 : "not split at {}",
                row.label);
    const TangentOptions& tangents = recipe.tangents;
    add(tangents.weighting != plain.tangents.weighting, "faces count {}", phrase_of("weighting", tangents.weighting));
    add(tangents.split_rotation && tangents.rotation_angle != plain.tangents.rotation_angle, "rotation limit {:.4g}°",
        tangents.rotation_angle);
    add(recipe.normals.crease_angle != plain.normals.crease_angle, "crease angle {:.4g}°", recipe.normals.crease_angle);
    add(pipeline.normals != NormalSource::automatic, "normals {}", phrase_of("normals", pipeline.normals));
    add(tangents.split_materials && !tangents.stored, "per material");
    add(recipe.diagonal != Diagonal::first, "quads cut {}",
        recipe.diagonal == Diagonal::shortest ? "the shorter way" : phrase_of("diagonal", recipe.diagonal));
    add(recipe.flip_v == true, "V flipped");
    add(recipe.uv_set.has_value(), "UV set {}", recipe.uv_set.value_or(0));
    add(pipeline.packing != Packing::automatic, "{}", label_of("packing", name_of(pipeline.packing)));
    add(pipeline.strength.has_value(), "strength {:.3g}", pipeline.strength.value_or(1));
    add(pipeline.shader != with_engine({}, pipeline.engine).shader, "{}", phrase_of("shader", recipe.decoding.rule));
    add(in_full || recipe.decoding.green == Green::down, "read as {}",
        label_of("green", name_of(recipe.decoding.green)));
    add(recipe.decoding.fault != Fault::none, "{}", phrase_of("fault", recipe.decoding.fault));
    return phrases;
}

std::string capitalized(std::string text) {
    if (!text.empty())
        text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    return text;
}

} // namespace

std::string label_of(std::string_view setting, std::string_view value) {
    setting.remove_prefix(setting.starts_with("b-") ? 2 : 0);
    for (const std::string_view owner : {setting, std::string_view()})
        for (const auto& row : labels)
            if (row[0] == owner && row[1] == value)
                return std::string(row[2]);
    std::string label(value);
    if (setting != "encoding")
        std::ranges::replace(label, '-', ' ');
    return capitalized(label);
}

std::string describe(const Pipeline& pipeline, const Recipe& recipe) {
    return fmt::to_string(fmt::join(phrases_of(pipeline, recipe, false), ", "));
}

std::string describe_change(const Pipeline& from, const Recipe& from_recipe, const Pipeline& to, const Recipe& recipe) {
    std::vector<std::string> phrases = phrases_of(to, recipe, true);
    std::erase_if(phrases, [before = phrases_of(from, from_recipe, true)](const std::string& phrase) {
        return std::ranges::count(before, phrase) > 0;
    });
    return phrases.empty() ? describe(to, recipe) : capitalized(fmt::to_string(fmt::join(phrases, ", ")));
}

} // namespace tbn
