#include "meshproc/io/export.hpp"

#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/io/write/flat_mesh.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

#include <set>

namespace tbn {
namespace {
namespace fs = std::filesystem;
using namespace writing;

struct Format {
    std::string_view extension;
    std::string_view name;
    decltype(&write_glb) write;
};

constexpr std::array formats{Format{".glb", "glTF", write_glb}, Format{".obj", "OBJ", write_obj},
                             Format{".json", "blender-mesh JSON", write_json}};

const Format& format_of(const fs::path& path) {
    const auto* format = std::ranges::find(formats, extension_of(path), &Format::extension);
    if (format == formats.end())
        throw Error(printable(path.string()), "this is not a format that can be written",
                    "End the name with .glb, .obj or .json");
    return *format;
}

/// What the job has and a flattened export in this format has no place for. Maps are noted as they are encoded.
void note_losses(const ExportJob& job, const Format& format, Notes& notes) {
    const bool glb = format.extension == ".glb";
    const bool obj = format.extension == ".obj";
    const bool json = format.extension == ".json";
    const auto any_material = [&](auto test) { return std::ranges::any_of(job.model.materials, test); };
    const auto any_map = [&](auto test) {
        return any_material([&](const Material& material) {
            bool found = false;
            each_map(material, [&](Slot, const MapBinding& map) { found |= test(map); });
            return found;
        });
    };
    const auto wraps_oddly = [&](const MapBinding& map) {
        return map.wrap_u != map.wrap_v || map.wrap_u == Wrap::mirror || (json && map.wrap_u == Wrap::clamp);
    };
    const bool has_alpha =
        job.thinness.empty() && std::ranges::any_of(job.mesh.colors.values, [](vec4 color) { return color.a < 1; });
    const Skin& skin = job.mesh.skin;
    bool drops_weights = false;
    for (Index position = 0; position + 1 < skin.first.size(); ++position)
        drops_weights |= std::ranges::count_if(skin.of(position), [](Influence i) { return i.weight > 0; }) > job.bones;
    const std::initializer_list<std::pair<bool, std::string_view>> losses{
        {!glb, "tangents"},
        {!glb && !job.thickness.empty(), "thickness"},
        {!glb && job.model.stored_uv_sets > 1, "every UV set but one"},
        {!glb && any_map(wraps_oddly), "the way its maps wrap"},
        {!glb && any_material([](const Material& material) { return material.two_sided; }), "two-sided materials"},
        {!obj && !job.model.parts.empty(), "groups within an object"},
        {!obj && drops_weights, "the weakest bone weights of some vertices"},
        {obj && !skin.empty(), "bones and weights"},
        {obj && has_alpha, "the alpha of vertex colours"},
        {json && has_colors(job), "vertex colours"},
        {json && !skin.empty(), "the names and poses of bones"},
        {json && any_material([](const Material& material) { return material.color.a < 1; }), "transparency"},
        {json && any_material([](const Material& material) { return material.emission != vec3(0); }), "emission"},
        {json && any_material([](const Material& material) {
             return material.color_map && material.color_map->source.found() && vec3(material.color) != vec3(1);
         }),
         "the tint of a colour map"},
        {json && any_map([](const MapBinding& map) { return map.strength != 1; }), "a normal map's strength"}};
    notes.lost = job.model.unread;
    for (const auto& [applies, what] : losses)
        if (applies)
            notes.lost.emplace(what);
    std::set<std::string_view> keywords;
    for (const Material& material : job.model.materials)
        for (std::string_view statement : material.mtl_values)
            keywords.insert(take_word(statement));
    if (!obj && !keywords.empty())
        notes.lost.insert(fmt::format("the MTL values {}", fmt::join(keywords, ", ")));
    if (json && !job.mesh.uvs.empty() && !job.mesh.uvs.complete())
        notes.sentences.emplace_back(
            "Faces with no UVs get (0, 0) where they share an object with faces that have them.");
}

} // namespace

void check_export_format(const fs::path& path) {
    format_of(path);
}

std::string outside_images_sentence(const std::set<std::string>& names) {
    return as_sentences({{}, {{ImageFate::outside, names}}, {}}, {})[0];
}

PreparedExport prepare_export(const ExportJob& job, const fs::path& path, const Task& task) try {
    const Format& format = format_of(path);
    Notes notes;
    Files files;
    if (job.model.gltf && format.extension == ".glb") {
        files = edit_gltf(job, path, notes, task);
    } else {
        note_losses(job, format, notes);
        files = format.write(job, flatten(job, format.extension == ".glb", printable(path.string()), task), path, notes,
                             without_progress(task));
    }
    if (!job.thinness.empty() && !job.mesh.colors.empty())
        notes.sentences.emplace_back("Thinness has replaced the model's own vertex colours.");
    return {std::move(files), as_sentences(notes, format.name)};
} catch (const std::bad_alloc&) {
    throw OutOfMemory(printable(path.string()), "there is not enough memory to write it", "Close other programs");
}

std::vector<std::string> export_model(const ExportJob& job, const fs::path& path, const Overwrite& overwrite,
                                      const Task& task) {
    check_export_format(path);
    check_writable(path, overwrite);
    auto [files, notes] = prepare_export(job, path, task);
    // Exports of one name in two formats share their images.
    std::erase_if(files, [&](const OutputFile& file) {
        std::error_code absent;
        return file.path != path && !std::ranges::count(overwrite.other_outputs, file.path) &&
               fs::file_size(file.path, absent) == file.bytes.size() && view_of(read_file(file.path)) == file.bytes;
    });
    task.check();
    write_files(files, overwrite);
    return std::move(notes);
}

} // namespace tbn
