#include "meshproc/io/export.hpp"

#include "meshproc/io/formats.hpp"
#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/io/write/flat_mesh.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace tbn {
namespace {
namespace fs = std::filesystem;
using namespace writing;

const ModelFormat& format_of(const fs::path& path) {
    const ModelFormat* format = model_format_of(path);
    if (format == nullptr || format->write == nullptr)
        throw Error(printable(utf8(path)), "this is not a format that can be written",
                    "End the name with " + model_extensions(true));
    return *format;
}

/// What the job has and a flattened export in this format has no place for. Maps are noted as they are encoded.
void note_losses(const ExportJob& job, const ModelFormat& format, Notes& notes) {
    using enum Holds;
    const auto lacks = [&](Holds what) { return !format.holds.has(what); };
    const auto any_material = [&](auto test) { return std::ranges::any_of(job.model.materials, test); };
    const auto any_map = [&](auto test) {
        return any_material([&](const Material& material) {
            bool found = false;
            each_map(material, [&](Slot, const MapBinding& map) { found |= test(map); });
            return found;
        });
    };
    const auto wraps_oddly = [&](const MapBinding& map) {
        return map.wrap_u != map.wrap_v || map.wrap_u == Wrap::mirror ||
               (lacks(clamped_wrap) && map.wrap_u == Wrap::clamp);
    };
    const auto is_tinted = [](const Material& material) {
        return material.color_map && material.color_map->source.found() && vec3(material.color) != vec3(1);
    };
    const bool has_alpha =
        job.thinness.empty() && std::ranges::any_of(job.mesh.colors.values, [](vec4 color) { return color.a < 1; });
    const Skin& skin = job.mesh.skin;
    bool drops_weights = false;
    for (Index position = 0; position + 1 < skin.first.size(); ++position)
        drops_weights |= std::ranges::count_if(skin.of(position), [](Influence i) { return i.weight > 0; }) > job.bones;
    const std::initializer_list<std::pair<bool, std::string_view>> losses{
        {lacks(tangents), "tangents"},
        {lacks(thickness) && !job.thickness.empty(), "thickness"},
        {lacks(several_uv_sets) && job.model.stored_uv_sets > 1, "every UV set but one"},
        {lacks(any_wrap) && any_map(wraps_oddly), "the wrap modes of its textures"},
        {lacks(two_sided) && any_material([](const Material& material) { return material.two_sided; }),
         "two-sided materials"},
        {lacks(groups) && !job.model.parts.empty(), "groups within an object"},
        {!lacks(weights) && drops_weights, "the weakest bone weights of some vertices"},
        {lacks(bones) && !skin.empty(), lacks(weights) ? "bones and weights" : "the names and poses of bones"},
        {lacks(vertex_colors) && has_colors(job), "vertex colours"},
        {lacks(vertex_alpha) && !lacks(vertex_colors) && has_alpha, "the alpha of vertex colours"},
        {lacks(material_values) && any_material([](const Material& material) { return material.color.a < 1; }),
         "transparency"},
        {lacks(material_values) && any_material([](const Material& material) { return material.emission != vec3(0); }),
         "emission"},
        {lacks(material_values) && any_material(is_tinted), "the tint of a colour map"},
        {lacks(material_values) && any_map([](const MapBinding& map) { return map.strength != 1; }),
         "a normal map's strength"}};
    notes.lost = job.model.unread;
    for (const auto& [applies, what] : losses)
        if (applies)
            notes.lost.emplace(what);
    std::set<std::string_view> keywords;
    for (const Material& material : job.model.materials)
        for (std::string_view statement : material.mtl_values)
            keywords.insert(take_word(statement));
    if (lacks(mtl_values) && !keywords.empty())
        notes.lost.insert(fmt::format("the MTL values {}", fmt::join(keywords, ", ")));
    if (lacks(unmapped_faces) && !job.mesh.uvs.empty() && !job.mesh.uvs.complete())
        notes.sentences.emplace_back("Where only part of an object is unwrapped, its other faces get the UV (0, 0).");
}

} // namespace

void check_export_format(const fs::path& path) {
    format_of(path);
}

std::string outside_images_sentence(const std::set<std::string>& names) {
    return as_sentences({{}, {{ImageFate::outside, names}}, {}}, {})[0];
}

PreparedExport prepare_export(const ExportJob& job, const fs::path& path, const Task& task) try {
    const ModelFormat& format = format_of(path);
    Notes notes;
    Files files;
    if (job.model.gltf && !job.model.has_udim_tiles && &job.mesh == &job.model.mesh &&
        format.holds.has(Holds::own_source)) {
        files = edit_gltf(job, path, notes, task);
    } else {
        note_losses(job, format, notes);
        files = format.write(job, flatten(job, format.holds.has(Holds::several_uv_sets), printable(utf8(path)), task),
                             path, notes, without_progress(task));
    }
    if (!job.thinness.empty() && !job.mesh.colors.empty())
        notes.sentences.emplace_back(
            "The model's own vertex colours were replaced with its thinness, where white is thin and black is thick.");
    return {std::move(files), as_sentences(notes, format.title)};
} catch (const std::bad_alloc&) {
    throw OutOfMemory(printable(utf8(path)), "there is not enough memory to write it", "Close other programs");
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
