#include "app/document/outputs.hpp"

#include "app/words.hpp"
#include "meshproc/diagnose/axis_changes.hpp"
#include "meshproc/diagnose/convert.hpp"
#include "meshproc/diagnose/spot.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/export.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/text.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

void read_inputs(Document& document, const Settings& settings, const Task& task) {
    document.read_images(settings, task, [&] { document.analyzer.topology(settings.a.diagonal, task); });
}

const Texture& map_to_convert(const Model& model, const Textures& maps, const std::string& wanted) {
    std::map<std::string, const Texture*> by_name;
    for (const Texture& map : maps)
        if (map.image)
            by_name.emplace(map.binding.source.name, &map);
    if (by_name.empty())
        throw Error(model.path.string(), "there is no normal map to convert", "Bind one with the normal-map setting");
    if (wanted.empty() && by_name.size() == 1)
        return *by_name.begin()->second;
    const bool has_folder = std::filesystem::path(wanted).has_parent_path();
    for (const auto& [name, map] : by_name) {
        std::error_code no_such_file;
        const std::filesystem::path& path = map->binding.source.path;
        if (has_folder &&
            (path.string().ends_with("/" + wanted) || std::filesystem::equivalent(path, wanted, no_such_file)))
            return *map;
    }
    if (const auto found = by_name.find(wanted); found != by_name.end())
        return *found->second;
    std::string names;
    for (const auto& entry : by_name)
        names += (names.empty() ? "" : ", ") + entry.first;
    throw Error(model.path.string(),
                wanted.empty() ? "it has several normal maps" : "it has no normal map named " + excerpt(wanted),
                "Choose one with the map setting: " + names);
}

mat3 axes_of_object_map(const Model& model, const Texture& map, const ShadedMesh& shaded, Remarks& remarks) {
    const mat3 of_file = model.turned_y_up ? z_up_to_y_up : mat3(1);
    const ObjectAxes axes = fit_object_axes(*map.image, shaded, of_file);
    if (axes.degrees > 45)
        throw Error(map.binding.source.name,
                    fmt::format("it is no object-space map of this mesh: in any axes, its normals are {:.0f} degrees "
                                "or more from the mesh's on average",
                                axes.degrees),
                    "Bake it again with the object's rotation applied");
    if (axes.change != of_file)
        remarks.push_back(fmt::format("The map is in other axes than the model's file, and was read with {}.",
                                      describe_axis_change(transpose(of_file) * axes.change)));
    return axes.change;
}

} // namespace

Overwrite Destination::overwrite(const Model& model, const Settings& settings) const {
    Overwrite rule{replace, input_files(model, settings)};
    if (!view_file.empty())
        rule.inputs.push_back(view_file);
    return rule;
}

void require_extension(const std::filesystem::path& path, std::string_view extension) {
    if (extension_of(path) != extension)
        throw Error(path.string(), fmt::format("this output is always a {} file", extension),
                    fmt::format("End its name with {}", extension));
}

Remarks write_mesh(Document& document, const Settings& settings, const Destination& to, const Task& task) {
    const Overwrite overwrite = to.overwrite(document.model(), settings);
    check_export_format(to.path);
    check_writable(to.path, overwrite);
    read_inputs(document, settings, task);
    const Recipe recipe = document.recipe(settings.a, task);
    const Document::Shaded shaded = document.shaded(settings.a, task);
    const Shared<Vertices> vertices = document.analyzer.vertices(recipe, task);
    const Shared<LoadedTextures> color_maps = document.color_maps(settings.texture, task);
    const std::vector<Placement> placements = document.placements(settings);

    std::vector<float> thickness, thinness;
    if (settings.thickness || settings.thickness_colors || settings.view.mode == Mode::sss ||
        settings.view.mode == Mode::thickness) {
        const Shared<Thickness> baked = document.thickness(settings, recipe.diagonal, task);
        const Shared<Topology> topology = document.analyzer.topology(recipe.diagonal, task);
        for (const Vertex& vertex : vertices->values) {
            const Index point = topology->point_of(*shaded.mesh, vertex.corner);
            thickness.push_back(baked->value[point]);
            if (settings.thickness_colors)
                thinness.push_back(baked->thinness(point));
        }
    }
    task.begin("Writing");
    const StageTimer timer(document.analyzer.timings, "write");
    Remarks remarks =
        export_model({document.model(), *shaded.mesh, *shaded.frames, *vertices, placements, color_maps->textures,
                      shaded.maps->textures, recipe.decoding.green, recipe.tangents.own_bitangent, thickness, thinness,
                      static_cast<Index>(settings.bones)},
                     to.path, overwrite, task);
    if (recipe.decoding.fault != Fault::none)
        remarks.push_back(
            fmt::format("The fault {} is only imitated, and is not in the export. Convert the map to keep its effect.",
                        name_of(recipe.decoding.fault)));
    for (const Shared<LoadedTextures>& maps : {color_maps, shaded.maps})
        if (const Texture& map = maps->textures[0]; map.origin == Texture::Origin::built_in)
            remarks.push_back(
                fmt::format("The built-in map {} has replaced the model's own.", map.binding.source.name));
    for (const std::vector<Finding>* findings :
         {&document.model().repairs, &color_maps->findings, &shaded.maps->findings})
        for (const Finding& finding : *findings)
            if (finding.severity != Severity::note)
                remarks.push_back(finding.message);
    return remarks;
}

Remarks write_spot(Document& document, const Settings& settings, const std::string& finding_id, const Destination& to,
                   const Task& task) {
    const Overwrite overwrite = to.overwrite(document.model(), settings);
    require_extension(to.path, ".glb");
    check_writable(to.path, overwrite);
    read_inputs(document, settings, task);
    const Shared<Diagnosis> diagnosis = document.diagnosis(settings, task);
    const auto finding = std::ranges::find(diagnosis->findings, finding_id, &Finding::id);
    if (finding == diagnosis->findings.end())
        throw Error(document.model().path.string(), "it does not have the finding " + excerpt(finding_id),
                    "The check command lists those that it has");
    const Recipe recipe = document.recipe(settings.a, task);
    task.begin("Cutting out the spot");
    const Spot spot = extract_spot(document.analyzer, recipe, document.color_maps(settings.texture, task)->textures,
                                   document.normal_maps(settings.a.normal_map, task)->textures, *finding, task);
    Remarks remarks =
        export_model({spot.model, spot.model.mesh, spot.frames, spot.vertices, placements_of(spot.model.mesh),
                      spot.color_maps, spot.normal_maps, recipe.decoding.green, recipe.tangents.own_bitangent},
                     to.path, overwrite, task);
    remarks.push_back(fmt::format("The spot has {} of the model's {} triangles.",
                                  with_commas(spot.model.mesh.face_count()),
                                  with_commas(document.model().mesh.face_count())));
    if (!spot.shows_finding)
        remarks.emplace_back("It shows the place, but checking it alone does not give the same finding.");
    return remarks;
}

Remarks write_converted_map(Document& document, const Settings& settings, const Destination& to, const Task& task) {
    const Model& model = document.model();
    const Overwrite overwrite = to.overwrite(model, settings);
    require_extension(to.path, ".png");
    check_writable(to.path, overwrite);
    read_inputs(document, settings, task);
    const Document::Shaded source = document.shaded(settings.a, task);
    const Texture& map = map_to_convert(model, source.maps->textures, settings.convert_map);
    const bool object_space =
        settings.object_space || document.diagnosis(settings, task)->is_in_object_space(map.binding.source.name);
    const Pipeline b = settings.b.value_or(settings.a);
    const Document::Shaded target = document.shaded(b, task);

    task.begin("Converting");
    const StageTimer timer(document.analyzer.timings, "convert");
    const int bits = settings.bits == Depth::source ? map.image->bits : settings.bits == Depth::eight ? 8 : 16;
    Remarks remarks{fmt::format("Converted {} from {} to {}.", map.binding.source.name,
                                object_space ? "object space" : describe(settings.a, document.recipe(settings.a, task)),
                                describe(b, document.recipe(b, task)))};
    const mat3 axes = object_space ? axes_of_object_map(model, map, source.view(), remarks) : mat3(1);
    const Conversion conversion =
        convert_normal_map(*map.image, source.view(), target.view(), {object_space, axes, bits}, task);
    if (conversion.covered_texels == 0)
        throw Error(model.path.string(), "no face that uses the map covers any of it", "Unwrap the model first");
    write_file(to.path, encode_png(conversion.image), overwrite);

    if (!settings.b && !object_space)
        remarks.emplace_back("Nothing of pipeline B is set, so the map means what it did. Set its tangents or green.");
    if (conversion.conflicting_texels > 0)
        remarks.push_back(fmt::format(
            "{} of {} texels lie under overlapping faces that need different values there, and suit only one of them.",
            with_commas(conversion.conflicting_texels), with_commas(conversion.covered_texels)));
    return remarks;
}

} // namespace tbn
