#include "app/document/outputs.hpp"

#include "app/platform/folders.hpp"
#include "app/words.hpp"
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

Remarks write_thickness(Document& document, const Settings& settings, const std::filesystem::path& path,
                        const Overwrite& overwrite, const Task& task) {
    const MeshOptions cut = document.recipe(settings.a, task).mesh_options();
    const Shared<Mesh> mesh = document.analyzer.mesh(cut);
    const Shared<Topology> topology = document.analyzer.topology(cut, task);
    const Shared<Thickness> thickness = document.thickness(settings, cut, task);
    const Shared<Arrangement> arrangement = document.arrangement(settings);
    std::vector<Index> faces;
    for (Index face = 0; face < mesh->face_count(); ++face)
        if (arrangement->shows(face))
            faces.push_back(face);
    task.begin("Writing");
    const auto share_at = [&](Index corner) {
        return thickness->thickest > 0 ? thickness->value[topology->point_of(*mesh, corner)] / thickness->thickest : 0;
    };
    const Conversion baked = bake_to_texture(*mesh, faces, share_at, settings.thickness_size, task);
    if (baked.covered_texels == 0)
        throw Error(utf8(document.model().path), "it has no UVs to bake a texture on", "Unwrap the model first");
    write_file(path, encode_png(baked.image), overwrite);
    Remarks remarks{
        fmt::format("In the thickness texture, black is 0 and white is {:.6g} model units.", thickness->thickest)};
    if (baked.conflicting_texels > 0)
        remarks.push_back(fmt::format("{} of {} texels lie under overlapping faces of different thickness. Hide "
                                      "objects to bake the others alone.",
                                      with_commas(baked.conflicting_texels), with_commas(baked.covered_texels)));
    return remarks;
}

} // namespace

bool Destination::is_folder() const {
    return !path.has_filename() || tbn::is_folder(path);
}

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
    check_writable(to.path, overwrite);
    if (extension_of(to.path) == ".png")
        return write_thickness(document, settings, to.path, overwrite, task);
    check_export_format(to.path);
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
                    "Run check to list this model's findings");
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

} // namespace tbn
