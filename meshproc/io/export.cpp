#include "meshproc/io/export.hpp"

#include "meshproc/io/draft.hpp"
#include "meshproc/io/export_parts.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/text.hpp"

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

template <class Test>
bool any_map(const ExportJob& job, Test test) {
    const auto passes = [&](const Texture& texture) { return texture.image && test(texture.binding); };
    return std::ranges::any_of(job.color_maps, passes) || std::ranges::any_of(job.normal_maps, passes);
}

/// One sentence on all that this job has and the format has no place for.
void note_what_cannot_be_held(const ExportJob& job, const Format& format, Notes& notes) {
    const bool glb = format.extension == ".glb";
    const bool obj = format.extension == ".obj";
    const bool json = format.extension == ".json";
    const auto any_material = [&](auto test) { return std::ranges::any_of(job.model.materials, test); };
    const auto wraps_oddly = [&](const MapBinding& map) {
        return map.wrap_u != map.wrap_v || map.wrap_u == Wrap::mirror || (json && map.wrap_u == Wrap::clamp);
    };
    const bool has_alpha =
        job.thinness.empty() && std::ranges::any_of(job.mesh.colors.values, [](vec4 color) { return color.a < 1; });
    const std::initializer_list<std::pair<bool, std::string_view>> losses{
        {!glb, "tangents"},
        {!glb && !job.thickness.empty(), "thickness"},
        {!glb && !job.mesh.extra_uvs.empty(), "a second UV set"},
        {!glb && any_map(job, [](const MapBinding& map) { return map.uv_set != 0; }), "colour maps on that set"},
        {!glb && any_map(job, wraps_oddly), "the way these maps wrap"},
        {!glb && any_material([](const Material& material) { return material.two_sided; }), "two-sided materials"},
        {!obj && !job.model.parts.empty(), "groups within an object"},
        {obj && !job.mesh.skin.empty(), "bones and weights"},
        {obj && has_alpha, "the alpha of vertex colours"},
        {json && has_colors(job), "vertex colours"},
        {json && !job.mesh.skin.empty(), "the names and poses of bones"},
        {json && any_material([](const Material& material) { return material.color.a < 1; }), "transparency"},
        {json && any_map(job, [](const MapBinding& map) { return map.strength != 1; }), "a normal map's strength"}};
    std::vector<std::string_view> lost;
    for (const auto& [applies, what] : losses)
        if (applies)
            lost.push_back(what);
    if (!lost.empty())
        notes.push_back(fmt::format("{} cannot hold {}.{}", format.name, fmt::join(lost, ", nor "),
                                    glb ? "" : " Export as .glb to keep more."));
}

void note_what_is_left_out(const ExportJob& job, const Format& format, Notes& notes) {
    std::set<std::string> missing;
    for (const Textures* textures : {&job.color_maps, &job.normal_maps})
        for (const Texture& texture : *textures)
            if (!texture.image && !texture.binding.source.name.empty())
                missing.insert(last_name(texture.binding.source.name));
    if (!missing.empty())
        notes.push_back(fmt::format("The image {}{} could not be read, and was left out.", excerpt(*missing.begin()),
                                    missing.size() > 1 ? fmt::format(", like {} more,", missing.size() - 1) : ""));
    if (!job.mesh.uvs.empty() && !job.mesh.uvs.complete() && format.extension != ".obj")
        notes.emplace_back("Faces with no UVs get (0, 0) where they share a vertex buffer with faces that have them.");
    if (!job.thinness.empty() && !job.mesh.colors.empty())
        notes.emplace_back("Thinness has replaced the model's own vertex colours.");
    if (job.model.format.starts_with("gl"))
        notes.emplace_back("Of a glTF's maps only colour and normal are carried over, and no animation is.");
}

} // namespace

void check_export_format(const fs::path& path) {
    format_of(path);
}

std::vector<std::string> export_model(const ExportJob& job, const fs::path& path, const Overwrite& overwrite,
                                      const Task& task) try {
    const Format& format = format_of(path);
    check_writable(path, overwrite);
    Notes notes;
    note_what_cannot_be_held(job, format, notes);
    const FlatMesh flat = flatten(job, printable(path.string()), task);
    Files files = format.write(job, flat, path, notes, without_progress(task));
    note_what_is_left_out(job, format, notes);
    // Exports of one name in two formats share their images.
    std::erase_if(files, [&](const OutputFile& file) {
        std::error_code absent;
        return file.path != path && fs::file_size(file.path, absent) == file.bytes.size() &&
               view_of(read_file(file.path)) == file.bytes;
    });
    task.check();
    write_files(files, overwrite);
    return notes;
} catch (const std::bad_alloc&) {
    throw Error(printable(path.string()), "there is not enough memory to write it", "Close other programs");
}

} // namespace tbn
