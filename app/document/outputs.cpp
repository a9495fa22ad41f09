#include "app/document/outputs.hpp"

#include "app/words.hpp"
#include "meshproc/diagnose/axis_changes.hpp"
#include "meshproc/diagnose/convert.hpp"
#include "meshproc/diagnose/spot.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/export.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

/// Hands the job of exporting the mesh to `run`, and adds to the sentences that it returns.
Remarks with_export_job(Document& document, const Settings& settings, const Task& task,
                        const std::function<Remarks(const ExportJob&)>& run) {
    if (settings.a.uv_set)
        throw Error(utf8(document.model().path), "an export cannot move the normal map to another UV set",
                    "Change the material in your modelling program, or convert the map to the set that it uses now");
    Analyzer& analyzer = document.analyzer;
    const Shared<Textures> color_maps = document.bound_color_maps(settings.texture, task);
    const Shared<Textures> normal_maps = document.bound_normal_maps(settings.a, task);
    const Recipe recipe = document.recipe(settings.a, task);
    task.begin("Computing frames");
    const Shared<Mesh> mesh = analyzer.mesh(recipe.mesh_options());
    const Shared<Frames> frames = analyzer.frames(recipe, task);
    const Shared<Vertices> vertices = analyzer.vertices(recipe, task);
    const std::vector<Placement> placements = document.placements(settings);

    std::vector<float> thickness, thinness;
    if (settings.thickness || settings.thickness_colors || settings.view.mode == Mode::sss ||
        settings.view.mode == Mode::thickness) {
        const Shared<Thickness> baked = document.thickness(settings, recipe.mesh_options(), task);
        const Shared<Topology> topology = analyzer.topology(recipe.mesh_options(), task);
        for (const Vertex& vertex : vertices->values) {
            const Index point = topology->point_of(*mesh, vertex.corner);
            thickness.push_back(baked->value[point]);
            if (settings.thickness_colors)
                thinness.push_back(baked->thinness(point));
        }
    }

    task.begin("Writing");
    const StageTimer timer(analyzer.timings, "write");
    Remarks remarks = run({document.model(), *mesh, *frames, *vertices, placements, *color_maps, *normal_maps,
                           recipe.decoding.green, recipe.tangents.own_bitangent, thickness, thinness,
                           static_cast<Index>(settings.bones), settings.a.engine, settings.outside_images});
    if (!settings.hidden.empty())
        remarks.push_back(
            fmt::format("Hidden objects are included in the export: {}{}.", excerpt(*settings.hidden.begin()),
                        settings.hidden.size() > 1 ? fmt::format(" and {} more", settings.hidden.size() - 1) : ""));
    if (recipe.decoding.fault != Fault::none)
        remarks.push_back(
            fmt::format("The fault {} is only imitated, and is not in the export. Convert the map to keep its effect.",
                        name_of(recipe.decoding.fault)));
    if (settings.a.normal_map.empty() && (settings.a.strength || settings.a.packing != Packing::automatic))
        remarks.emplace_back("The strength and packing settings change only the picture, and are not in the export.");
    for (const Shared<Textures>& maps : {color_maps, normal_maps})
        if (const Texture& map = maps->front(); map.origin == Texture::Origin::built_in)
            remarks.push_back(
                fmt::format("The built-in map {} has replaced the model's own.", map.binding.source.name));
    for (const Finding& finding : document.model().repairs)
        if (finding.severity != Severity::note)
            remarks.push_back(finding.message);
    return remarks;
}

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
        throw Error(utf8(model.path), "there is no normal map to convert", "Bind one with the normal-map setting");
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
    Overwrite rule{replace, protected_files(model, settings)};
    if (!timings_file.empty())
        rule.other_outputs.push_back(timings_file);
    if (!view_file.empty())
        rule.inputs.push_back(view_file);
    return rule;
}

void require_extension(const std::filesystem::path& path, std::string_view extension) {
    if (extension_of(path) != extension)
        throw Error(utf8(path), fmt::format("this output is always a {} file", extension),
                    fmt::format("End its name with {}", extension));
}

Remarks write_mesh(Document& document, const Settings& settings, const Destination& to, const Task& task) {
    const Overwrite overwrite = to.overwrite(document.model(), settings);
    check_export_format(to.path);
    check_writable(to.path, overwrite);
    return with_export_job(document, settings, task,
                           [&](const ExportJob& job) { return export_model(job, to.path, overwrite, task); });
}

Remarks preview_mesh(Document& document, const Settings& settings, const std::string& extension, const Task& task) {
    return with_export_job(document, settings, task,
                           [&](const ExportJob& job) { return prepare_export(job, "export" + extension, task).notes; });
}

Remarks write_spot(Document& document, const Settings& settings, const std::string& finding_id, const Destination& to,
                   const Task& task) {
    const Overwrite overwrite = to.overwrite(document.model(), settings);
    require_extension(to.path, ".glb");
    check_writable(to.path, overwrite);
    document.read_images(settings, task, [] {});
    const Shared<Diagnosis> diagnosis = document.diagnosis(settings, task);
    const auto finding = std::ranges::find(diagnosis->findings, finding_id, &Finding::id);
    if (finding == diagnosis->findings.end())
        throw Error(utf8(document.model().path), "it does not have the finding " + excerpt(finding_id),
                    "The check command lists those that it has");
    const Recipe recipe = document.recipe(settings.a, task);
    task.begin("Cutting out the spot");
    Textures maps = document.normal_maps(settings.a, task)->textures;
    const std::set<std::string> withheld = withhold_outside_images(maps, settings);
    const Spot spot = extract_spot(document.analyzer, recipe, {}, maps, *finding, task);
    Remarks remarks =
        export_model({spot.model, spot.model.mesh, spot.frames, spot.vertices, placements_of(spot.model.mesh),
                      spot.color_maps, spot.normal_maps, recipe.decoding.green, recipe.tangents.own_bitangent},
                     to.path, overwrite, task);
    remarks.push_back(fmt::format("The spot has {} of the model's {} triangles.",
                                  with_commas(spot.model.mesh.face_count()),
                                  with_commas(document.model().mesh.face_count())));
    if (spot.texel_share > 0)
        remarks.push_back(fmt::format("It holds {:.3g}% of the texels of {}{}.", 100 * spot.texel_share,
                                      excerpt(finding->map),
                                      spot.texel_share > 0.5F ? ", which is most of the image" : ""));
    if (withheld.contains(finding->map))
        remarks.push_back(outside_images_sentence({finding->map}));
    if (!spot.shows_finding)
        remarks.emplace_back("It shows the place, but checking it alone does not give the same finding.");
    return remarks;
}

Remarks write_converted_map(Document& document, const Settings& settings, const Destination& to, const Task& task) {
    const Model& model = document.model();
    const Overwrite overwrite = to.overwrite(model, settings);
    require_extension(to.path, ".png");
    check_writable(to.path, overwrite);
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
    const Diagnosis diagnosis =
        settings.object_space ? Diagnosis() : diagnose(analyzer, document.recipe(a, task), maps, {}, task);
    const bool object_space = settings.object_space || (!diagnosis.maps.empty() && diagnosis.maps[0].object_space);
    if (!settings.b && !object_space) {
        a = with_cure(a, diagnosis.maps.empty() ? Cure() : diagnosis.maps[0].cure);
        a.strength = settings.a.strength; // That is the material's to change.
        b.fault = Fault::none;
        b.packing = Packing::automatic;
        b.flip_v = false;
        b.uv_set.reset();
        if (a.packing != settings.a.packing)
            maps = read_map(a);
    }
    const Texture& map = *std::ranges::find_if(maps, [](const Texture& each) { return each.image != nullptr; });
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
    Remarks remarks{fmt::format("Converted {} from {} to {}.", map.binding.source.name,
                                object_space ? "object space" : describe(a, from), describe(b, into))};
    if (model.gltf && b.normal_map.empty() && into.decoding.green == Green::down)
        remarks.emplace_back(
            "The new map is green down, so import it by itself. In a glTF, every engine expects green up.");
    const mat3 axes = object_space ? axes_of_object_map(model, map, source, remarks) : mat3(1);
    const Conversion conversion = convert_normal_map(*map.image, source, target,
                                                     {.from_object_space = object_space,
                                                      .object_axes = axes,
                                                      .bits = bits,
                                                      .flips_v = from.flip_v != into.flip_v,
                                                      .ignores_mesh = model.is_stand_in},
                                                     task);
    if (conversion.covered_texels == 0)
        throw Error(utf8(model.path), "no face that uses the map covers any of it", "Unwrap the model first");
    write_file(to.path, encode_png(conversion.image), overwrite);

    for (const Finding& finding : model.repairs)
        if (finding.blame == Blame::texture)
            remarks.push_back(finding.message);
    if (!settings.b && !object_space && a == b)
        remarks.emplace_back("It has no fault that converting can repair, so the map means what it did. To convert it "
                             "for another pipeline, set --b-engine, --b-tangents or --b-green.");
    if (conversion.conflicting_texels > 0)
        remarks.push_back(fmt::format(
            "{} of {} texels lie under overlapping faces that need different values there, and suit only one of them.",
            with_commas(conversion.conflicting_texels), with_commas(conversion.covered_texels)));
    return remarks;
}

} // namespace tbn
