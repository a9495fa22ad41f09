#include "meshproc/io/obj/mtl.hpp"
#include "meshproc/io/write/flat_mesh.hpp"
#include "meshproc/text.hpp"

namespace tbn::writing {
namespace {
namespace fs = std::filesystem;

/// A backslash at the end would swallow the next line, and a lone # would start a comment.
std::string statement_name(std::string_view name) {
    std::string text = printable(name);
    for (std::size_t i = 0; i < text.size(); ++i)
        if ((text[i] == '#' && text[i + 1] == ' ') || (text[i] == '\\' && i + 1 == text.size()))
            text[i] = '_';
    return text;
}

/// Many readers end a material's name at its first space.
std::vector<std::string> material_names(const Model& model) {
    std::vector<std::string> names;
    names.reserve(model.materials.size());
    for (DistinctNames taken; const Material& material : model.materials)
        names.push_back(taken.claim(portable_name(material.name.empty() ? "material" : material.name), "_"));
    return names;
}

std::string material_library(const ExportJob& job, std::span<const std::string> names, const EncodedMaps& maps,
                             std::span<const std::string> image_names) {
    std::string text;
    const auto add_map = [&](std::string_view keyword, const WrittenMap& written, Index material) {
        const MapBinding& map = written.binding;
        const UvScale uvs = map.uv_set != only_uv_set(job, material) ? *map.from_first_set : UvScale{};
        text += keyword;
        if (map.wrap_u == Wrap::clamp && map.wrap_v == Wrap::clamp)
            text += " -clamp on";
        if (map.strength != 1)
            text += fmt::format(" -bm {}", map.strength);
        if (uvs != UvScale{})
            text += fmt::format(" -s {} {} 1 -o {} {} 0", uvs.scale.x, uvs.scale.y, uvs.offset.x, uvs.offset.y);
        text += fmt::format(" {}\n", image_names[written.image]);
    };
    for (Index i = 0; i < count_of(names); ++i) {
        const Material& material = job.model.materials[i];
        const std::map<Slot, WrittenMap>& written = maps.of_material[i];
        const vec4 color = material.color;
        const float gloss = 1 - material.roughness;
        const auto add_unless_kept = [&](std::string_view keyword, const std::string& numbers) {
            if (std::ranges::none_of(material.mtl_values, [&](std::string_view value) {
                    return lowercase(take_word(value)) == lowercase(keyword);
                }))
                text += fmt::format("{} {}\n", keyword, numbers);
        };
        text += fmt::format("newmtl {}\n", names[i]);
        add_unless_kept("Kd", fmt::format("{} {} {}", color.r, color.g, color.b));
        text += fmt::format("d {}\nNs {}\nPr {}\nPm {}\n", material.alpha_cutoff ? 1 : color.a, 1000 * gloss * gloss,
                            material.roughness, material.metallic);
        if (const vec3 glow = material.emission; glow != vec3(0))
            add_unless_kept("Ke", fmt::format("{} {} {}", glow.r, glow.g, glow.b));
        add_unless_kept("illum", "2");
        for (const std::string& value : material.mtl_values)
            text += value + '\n';
        for (const auto& [slot, keyword] : mtl_map_keywords)
            if (written.contains(slot))
                add_map(keyword, written.at(slot), i);
        if (written.contains(Slot::normal)) // Blender reads only this, which others take for heights.
            add_map("map_Bump", written.at(Slot::normal), i);
        text += '\n';
    }
    return text;
}

void append_vertices(std::string& text, const ExportJob& job, const FlatMesh& flat, const Batch& object, dvec3 origin,
                     const Task& task) {
    const auto each_vertex = [&](auto write) {
        append_each(text, object.first_vertex, object.vertex_count, task, write);
    };
    each_vertex([&](Index vertex, fmt::appender out) {
        fmt::format_to(out, FMT_COMPILE("v "));
        format_position(out, flat.positions[vertex], origin, ' ');
        if (has_colors(job)) {
            const vec4 color = color_of(job, flat, vertex, false);
            fmt::format_to(out, FMT_COMPILE(" {} {} {}"), color.r, color.g, color.b);
        }
        *out = '\n';
    });
    if (!job.mesh.uvs.empty() || !job.mesh.extra_uvs.empty())
        each_vertex([&](Index vertex, fmt::appender out) {
            const vec2 uv = only_uv(job, flat.corners[vertex]);
            fmt::format_to(out, FMT_COMPILE("vt {} {}\n"), uv.x, uv.y);
        });
    each_vertex([&](Index vertex, fmt::appender out) {
        const vec3 normal = flat.frames[vertex].normal;
        fmt::format_to(out, FMT_COMPILE("vn {} {} {}\n"), normal.x, normal.y, normal.z);
    });
}

/// Empty for a face in no part.
std::string_view part_of(const Model& model, Index face) {
    const auto after = std::ranges::upper_bound(model.parts, face, {}, &Part::first_face);
    const bool inside = after != model.parts.begin() && face < after[-1].first_face + after[-1].face_count;
    return inside ? after[-1].name : std::string_view();
}

void append_faces(std::string& text, const ExportJob& job, const FlatMesh& flat, const Batch& batch, bool starts_object,
                  const Task& task) {
    append_each(text, batch.first_face, batch.face_count, task, [&](Index face, fmt::appender out) {
        const std::string_view part = part_of(job.model, flat.faces[face]);
        if (part != (starts_object && face == batch.first_face ? "" : part_of(job.model, flat.faces[face - 1])))
            fmt::format_to(out, "g {}\n", statement_name(part));
        const bool has_uvs = only_uvs(job, flat.faces[face]).has(3 * flat.faces[face]);
        *out = 'f';
        for (const Index vertex : std::span(flat.indices).subspan(3 * face, 3)) {
            const fmt::format_int digits(vertex + 1);
            const std::string_view number(digits.data(), digits.size());
            fmt::format_to(out, FMT_COMPILE(" {}/{}/{}"), number, has_uvs ? number : "", number);
        }
        *out = '\n';
    });
}

} // namespace

Files write_obj(const ExportJob& job, const FlatMesh& flat, const fs::path& path, Notes& notes, const Task& task) {
    const std::vector<std::string> materials = material_names(job.model);
    const std::string library = statement_name(trim(utf8(path.stem()))) + ".mtl";
    std::string text = "mtllib " + library + '\n';
    text.reserve(flat.sources.size() * 110 + flat.faces.size() * 70); // A guess, which saves copying as it grows.
    for (std::size_t object = 0; object < flat.batches.size(); ++object) {
        const std::vector<Batch>& batches = flat.batches[object];
        text += fmt::format("o {}\n", statement_name(job.mesh.objects[object].name));
        append_vertices(text, job, flat, span_of(batches), flat.origins[object], task);
        for (const Batch& batch : batches) {
            text += fmt::format("usemtl {}\n", materials[batch.material]);
            append_faces(text, job, flat, batch, &batch == batches.data(), task);
        }
    }

    Files files;
    files.push_back({path, std::move(text)});
    EncodedMaps maps = encode_maps(job, MapTarget::mtl, notes, task);
    const std::vector<std::string> image_names = add_image_files(files, maps, path);
    files.push_back({path.parent_path() / library, material_library(job, materials, maps, image_names)});
    return files;
}

} // namespace tbn::writing
