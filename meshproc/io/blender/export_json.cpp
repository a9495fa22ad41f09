// Writes the newest shape of blender-mesh JSON: one mesh, or a map from name to mesh.

#include "meshproc/io/blender_mesh.hpp"
#include "meshproc/io/write/flat_mesh.hpp"
#include "meshproc/text.hpp"

#include <nlohmann/json.hpp>

namespace tbn::writing {
namespace {
namespace fs = std::filesystem;
using Json = nlohmann::json;

std::string quoted_name(std::string_view name) {
    return Json(printable(name)).dump();
}

/// Each as a member of a mesh's `materials`.
std::vector<std::string> material_members(const Model& model, const EncodedMaps& maps,
                                          std::span<const std::string> image_names) {
    std::vector<std::string> members;
    for (std::size_t i = 0; i < model.materials.size(); ++i) {
        const Material& material = model.materials[i];
        Json json;
        const std::map<Slot, WrittenMap>& written = maps.of_material[i];
        const auto name_of = [&](Slot slot) { return image_names[written.at(slot).image]; };
        if (written.contains(Slot::color))
            json["base_color"]["ImageTexture"] = name_of(Slot::color);
        else
            json["base_color"]["Uniform"] = {material.color.r, material.color.g, material.color.b};
        for (const auto& [key, slot, number] : {std::tuple("roughness", Slot::roughness, material.roughness),
                                                std::tuple("metallic", Slot::metal, material.metallic)}) {
            if (written.contains(slot))
                json[key]["ImageTexture"] = Json::array({name_of(slot), "R"});
            else
                json[key]["Uniform"] = number;
        }
        json["normal_map"] = written.contains(Slot::normal) ? Json(name_of(Slot::normal)) : Json();
        members.push_back(quoted_name(material.name) + ':' + json.dump());
    }
    return members;
}

/// The long lists are formatted here, since a tree of their numbers would take many times their time and memory.
class MeshWriter {
public:
    MeshWriter(std::string& text, const ExportJob& job, const FlatMesh& flat, std::size_t object, const Task& task)
        : text_(text), job_(job), flat_(flat), object_(object), whole_(span_of(flat.batches[object])), task_(task) {}

    void write(std::span<const std::string> materials) {
        const bool skinned = has_weights(job_, flat_, whole_);
        Bounds bounds;
        for (const vec3 position : std::span(flat_.positions).subspan(whole_.first_vertex, whole_.vertex_count))
            bounds.add(position);
        const auto format_corner = [&](vec3 position) {
            fmt::memory_buffer text;
            format_position(fmt::appender(text), position, flat_.origins[object_], ',');
            return fmt::to_string(text);
        };
        text_ += fmt::format(R"({{"name":{},"armature_name":{},"custom_properties":{{"{}":{{"String":"Y"}}}},)"
                             R"("bounding_box":{{"min_corner":[{}],"max_corner":[{}]}},"materials":{{)",
                             quoted_name(job_.mesh.objects[object_].name),
                             skinned ? quoted_name(job_.model.armature) : "null", up_axis_property,
                             format_corner(bounds.min), format_corner(bounds.max));
        for (const Batch& batch : flat_.batches[object_])
            text_.append(materials[batch.material]).append(",");
        text_.back() = '}';
        text_ += R"(,"attribs":{"vertices_in_each_face":)";
        list(text_, 0, whole_.face_count, [](Index, fmt::appender out) { fmt::format_to(out, FMT_COMPILE("3,")); });
        list(indices_, 3 * whole_.first_face, 3 * whole_.face_count, [&](Index corner, fmt::appender out) {
            fmt::format_to(out, FMT_COMPILE("{},"), flat_.indices[corner] - whole_.first_vertex);
        });
        attribute(
            "positions", [&](Index vertex) { return flat_.positions[vertex]; }, flat_.origins[object_]);
        attribute("normals", [&](Index vertex) { return flat_.frames[vertex].normal; });
        if (has_values(job_.mesh.uvs, flat_, whole_))
            attribute("uvs", [&](Index vertex) { return only_uv(job_, flat_.corners[vertex]); });
        else
            text_ += R"(,"uvs":null)";
        if (skinned)
            bone_influences();
        else
            text_ += R"(,"bone_influences":null)";
        text_ += "}}";
    }

private:
    /// `write` ends each of at least one item with a comma.
    template <class Write>
    void list(std::string& into, Index first, Index count, Write write) const {
        into += '[';
        append_each(into, first, count, task_, write);
        into.back() = ']';
    }

    template <class ValueOf>
    void attribute(std::string_view name, ValueOf value_of, dvec3 origin = dvec3(0)) {
        constexpr int size = decltype(value_of(0))::length();
        text_ += fmt::format(R"(,"{}":{{"indices":)", name);
        text_.append(indices_).append(R"(,"attribute":{"data":)");
        list(text_, whole_.first_vertex, whole_.vertex_count, [&](Index vertex, fmt::appender out) {
            const auto value = value_of(vertex);
            if constexpr (size == 3)
                format_position(out, value, origin, ',');
            else
                fmt::format_to(out, FMT_COMPILE("{},{}"), value.x, value.y);
            *out = ',';
        });
        text_ += fmt::format(R"(,"attribute_size":{}}}}})", size);
    }

    void bone_influences() {
        const auto column = [&](std::string_view name, auto member) {
            text_ += fmt::format(R"(,"{}":)", name);
            list(text_, whole_.first_vertex, whole_.vertex_count, [&](Index vertex, fmt::appender out) {
                for (const Influence& influence : strongest_influences(influences_of(job_, flat_, vertex), job_.bones))
                    fmt::format_to(out, FMT_COMPILE("{},"), influence.*member);
            });
        };
        text_ += fmt::format(R"(,"bone_influences":{{"bones_per_vertex":{{"Uniform":{}}})", job_.bones);
        column("bone_indices", &Influence::bone);
        column("bone_weights", &Influence::weight);
        text_ += '}';
    }

    std::string& text_;
    const ExportJob& job_;
    const FlatMesh& flat_;
    std::size_t object_;
    Batch whole_;
    const Task& task_;
    std::string indices_;
};

} // namespace

Files write_json(const ExportJob& job, const FlatMesh& flat, const fs::path& path, Notes& notes, const Task& task) {
    Files files{{path, {}}};
    EncodedMaps maps = encode_maps(job, MapTarget::json, notes, task);
    const std::vector<std::string> materials = material_members(job.model, maps, add_image_files(files, maps, path));
    std::string& text = files[0].bytes;
    text.reserve(flat.sources.size() * 100 + flat.faces.size() * 70); // A guess, which saves copying as it grows.
    const bool several = flat.batches.size() > 1;
    for (std::size_t object = 0; object < flat.batches.size(); ++object) {
        if (several)
            text += (object == 0 ? "{\n" : ",\n") + quoted_name(job.mesh.objects[object].name) + ':';
        MeshWriter(text, job, flat, object, task).write(materials);
    }
    text += several ? "\n}\n" : "\n";

    const auto any_object = [&](auto test) { return std::ranges::any_of(flat.batches, test); };
    if (any_object([](const auto& batches) { return batches.size() > 1; }))
        notes.sentences.emplace_back(
            "blender-mesh JSON cannot say which faces have which material, so the first serves for all.");
    if (any_object([](const auto& batches) { return span_of(batches).vertex_count > 1 << 16; }))
        notes.sentences.emplace_back("An object has over 65,536 vertices, which the blender-mesh crate cannot index.");
    notes.sentences.emplace_back("The mesh is already Y up, so do not call the blender-mesh library's y_up on it.");
    return files;
}

} // namespace tbn::writing
