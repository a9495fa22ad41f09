#include "app/document/converted_maps.hpp"

#include "app/settings/labels.hpp"
#include "app/words.hpp"
#include "meshproc/diagnose/axis_changes.hpp"
#include "meshproc/diagnose/convert.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

namespace fs = std::filesystem;

/// Whether the user named this very file, and not just the model that names it.
bool is_named_by_path(const Texture& map, const std::string& wanted) {
    std::error_code no_such_file;
    return std::filesystem::path(wanted).has_parent_path() &&
           std::filesystem::equivalent(map.binding.source.path, wanted, no_such_file);
}

/// Only `chosen`, in full.
Textures with_only(Textures maps, const Texture& chosen, const Task& task) {
    std::vector<Finding> findings;
    Texture full = chosen.in_full(findings, task);
    if (!full.image)
        throw std::runtime_error(findings.empty() ? chosen.binding.source.name + " cannot be read."
                                                  : findings[0].message);
    for (Texture& map : maps) {
        full.binding = map.binding;
        map = map.identity() == chosen.identity() ? full : Texture();
    }
    return maps;
}

const Texture& map_to_convert(const Model& model, const Textures& maps, const std::string& wanted) {
    std::map<std::string, const Texture*> by_name;
    for (const Texture& map : maps)
        if (map.identity() != nullptr)
            by_name.emplace(map.binding.source.name, &map);
    if (by_name.empty())
        throw Error(utf8(model.path), "there is no normal map to convert", "Name one with --normal-map FILE");
    if (wanted.empty() && by_name.size() == 1)
        return *by_name.begin()->second;
    const bool has_folder = std::filesystem::path(wanted).has_parent_path();
    for (const auto& [name, map] : by_name)
        if (is_named_by_path(*map, wanted) || (has_folder && utf8(map->binding.source.path).ends_with("/" + wanted)))
            return *map;
    if (const auto found = by_name.find(wanted); found != by_name.end())
        return *found->second;
    std::string names;
    for (const auto& entry : by_name)
        names += (names.empty() ? "" : ", ") + entry.first;
    throw Error(utf8(model.path),
                wanted.empty() ? "it has several normal maps" : "it has no normal map named " + excerpt(wanted),
                "Choose one with --map NAME, or convert them all with -o FOLDER/. They are " + names);
}

mat3 axes_of_object_map(const Model& model, const Texture& map, const ShadedMesh& shaded, Remarks& remarks) {
    const mat3 of_file = model.turned_y_up ? z_up_to_y_up : mat3(1);
    const ObjectAxes axes = fit_object_axes(*map.image, shaded, of_file);
    if (axes.degrees > 45)
        throw Error(
            map.binding.source.name,
            fmt::format("it is not an object-space map of this mesh: in any axes, its normals are {:.0f} degrees "
                        "or more from the mesh's on average",
                        axes.degrees),
            "Bake it again with the object's rotation applied");
    if (axes.change != of_file)
        remarks.push_back(fmt::format("The map is in other axes than the model's file, and was read with {}.",
                                      describe_axis_change(transpose(of_file) * axes.change)));
    return axes.change;
}

struct ConvertedMap {
    std::string png;
    Remarks remarks;
    Green green;
};

ConvertedMap convert_map(Document& document, const Settings& settings, const Task& task) {
    const Model& model = document.model();
    Analyzer& analyzer = document.analyzer;
    const auto read_map = [&](const Pipeline& pipeline) {
        const StageTimer timer(analyzer.timings, "images");
        const Shared<LoadedTextures> all = document.normal_maps(pipeline, task);
        const Texture& chosen = map_to_convert(model, all->textures, settings.convert_map);
        if (chosen.binding.source.is_outside && !settings.outside_images &&
            !is_named_by_path(chosen, settings.convert_map))
            throw Error(chosen.binding.source.name, "the image lies outside the model's folder",
                        "Pass --outside-images on to convert it all the same");
        return with_only(all->textures, chosen, task);
    };
    Pipeline a = settings.a, b = settings.b.value_or(a);
    Textures maps = read_map(a);
    const bool object_space =
        settings.object_space || holds_object_space(analyzer, document.recipe(a, task), maps, task);
    const bool repairs = !settings.b && !object_space;
    const Diagnosis diagnosis = repairs ? diagnose(analyzer, document.recipe(a, task), maps, {}, task) : Diagnosis();
    if (repairs) {
        a = with_cure(a, diagnosis.maps.empty() ? Cure() : diagnosis.maps[0].cure);
        a.strength = settings.a.strength; // That is the material's to change.
        b.fault = Fault::none;
        b.packing = Packing::automatic;
        b.flip_v.reset();
        b.uv_set.reset();
        if (a.packing != settings.a.packing)
            maps = read_map(a);
    }
    const Texture& map = *std::ranges::find_if(maps, [](const Texture& each) { return each.image != nullptr; });
    const std::string& name = map.binding.source.name;
    const Recipe from = document.recipe(a, task);
    if (!b.green && b.engine != settings.a.engine) // For that engine, the new map is a loose one.
        b.green = expected_green(b.engine, false);
    const Recipe into = document.recipe(b, task);
    const std::array meshes{analyzer.mesh(from.mesh_options()), analyzer.mesh(into.mesh_options())};
    const std::array frames{analyzer.frames(from, task), analyzer.frames(into, task)};
    const ShadedMesh source{*meshes[0], *frames[0], maps, from.decoding},
        target{*meshes[1], *frames[1], maps, into.decoding};

    task.begin("Converting");
    const StageTimer timer(document.analyzer.timings, "convert");
    const int bits = settings.bits == Depth::source ? map.image->bits : settings.bits == Depth::eight ? 8 : 16;
    Remarks remarks{fmt::format("Converted {}. It was made for: {}. It is now made for: {}.", name,
                                object_space ? "Object space" : describe_change(b, into, a, from),
                                describe_change(a, from, b, into))};
    if (model.traits.is_green_up && b.normal_map.empty() && into.decoding.green == Green::down)
        remarks.emplace_back("The new map is DirectX (green down). Import it as a separate texture, because a glTF "
                             "must hold OpenGL maps.");
    const mat3 axes = object_space ? axes_of_object_map(model, map, source, remarks) : mat3(1);
    const Conversion conversion = convert_normal_map(*map.image, source, target,
                                                     {.from_object_space = object_space,
                                                      .object_axes = axes,
                                                      .bits = bits,
                                                      .flips_v = meshes[0]->v_flipped != meshes[1]->v_flipped,
                                                      .ignores_mesh = model.is_stand_in},
                                                     task);
    if (conversion.covered_texels == 0)
        throw Error(utf8(model.path), fmt::format("no face that uses {} covers any of it", excerpt(name)),
                    "Unwrap the model first");

    if (repairs && a == b)
        remarks = {
            diagnosis.maps.empty() || diagnosis.maps[0].green
                ? fmt::format("{} has no fault that converting can repair, so the new map shades like the old one. To "
                              "convert it for another pipeline, set --b-engine, --b-tangents or --b-green.",
                              name)
                : fmt::format("{} was left as it is, since nothing tells whether it is an OpenGL or a DirectX "
                              "map. If you know, convert it with --green and --b-green.",
                              name)};
    if (conversion.conflicting_texels > 0)
        remarks.push_back(fmt::format(
            "{} of {} texels lie under overlapping faces that need different values there, and suit only one of them.",
            with_commas(conversion.conflicting_texels), with_commas(conversion.covered_texels)));
    return {encode_png(conversion.image), std::move(remarks), into.decoding.green};
}

/// "rock_DirectX.tga" must not keep that word once it is an OpenGL map. A UDIM tile keeps its number at the end.
std::string name_for(const std::string& source, Green green) {
    std::string name = has_image_extension(source) ? utf8(fs::path(source).stem()) : source;
    std::ranges::replace_if(
        name, [](char c) { return std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos; }, '_');
    constexpr std::array<std::array<std::string_view, 2>, 2> words{{{"OpenGL", "DirectX"}, {"_gl", "_dx"}}};
    for (const auto& [up, down] : words) {
        const std::string_view wrong = green == Green::up ? down : up;
        const std::size_t at = lowercase(name).rfind(lowercase(wrong));
        if (at != std::string::npos && std::isalpha(static_cast<unsigned char>(name[at + wrong.size()])) == 0)
            name.replace(at, wrong.size(), green == Green::up ? up : down);
    }
    return name;
}

} // namespace

NewMaps write_converted_maps(Document& document, const Settings& settings, const Destination& to, const Task& task) {
    const Model& model = document.model();
    const Overwrite overwrite = to.overwrite(model, settings);
    const bool is_one = !to.is_folder();
    if (is_one) {
        require_extension(to.path, ".png");
        check_writable(to.path, overwrite);
    }
    const Shared<LoadedTextures> maps = [&] {
        const StageTimer timer(document.analyzer.timings, "images");
        return document.normal_maps(settings.a, task);
    }();
    std::map<std::string, std::string> choices; // For each map's name, how to ask for it.
    if (!is_one && settings.convert_map.empty())
        for (const Texture& map : maps->textures)
            if (map.identity() != nullptr)
                choices[map.binding.source.name] = map.binding.source.name;
    if (choices.empty())
        choices[map_to_convert(model, maps->textures, settings.convert_map).binding.source.name] = settings.convert_map;

    NewMaps made;
    std::vector<OutputFile> files;
    DistinctNames names;
    for (const auto& [name, choice] : choices) {
        Settings for_one = settings;
        for_one.convert_map = choice;
        ConvertedMap map = convert_map(document, for_one, task);
        files.push_back(
            {is_one ? to.path : to.path / (names.claim(name_for(name, map.green)) + ".png"), std::move(map.png)});
        made.remarks.insert(made.remarks.end(), map.remarks.begin(), map.remarks.end());
        made.green = map.green;
        for (std::size_t i = 0; i < model.materials.size(); ++i)
            if (maps->textures[i].identity() != nullptr && maps->textures[i].binding.source.name == name)
                made.bindings.try_emplace({model.materials[i].own_name(), BindSlot::normal},
                                          utf8(fs::absolute(files.back().path)));
    }
    std::error_code reported_by_the_write;
    if (!is_one)
        fs::create_directory(to.path, reported_by_the_write);
    write_files(files, overwrite);
    for (const std::vector<Finding>* findings : {&model.repairs, &maps->findings})
        for (const Finding& finding : *findings)
            if (finding.blame == Blame::texture && finding.severity != Severity::note)
                made.remarks.push_back(finding.message);
    return made;
}

} // namespace tbn
