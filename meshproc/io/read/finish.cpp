#include "meshproc/io/blender_mesh.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <fmt/core.h>

namespace tbn {
namespace {
namespace fs = std::filesystem;

float finite_or(float value, float otherwise) {
    return std::isfinite(value) ? value : otherwise;
}

vec4 clamp_color(vec4 color) {
    for (int i = 0; i < 4; ++i)
        color[i] = std::clamp(finite_or(color[i], 1), 0.0F, 1.0F);
    return color;
}

/// The faces that have a corner whose value `is_bad`. The values are looked at first, since nearly always all are good.
template <class T, class Test>
std::vector<Index> faces_using(const Attribute<T>& attribute, const Task& task, Test is_bad) {
    if (std::ranges::none_of(attribute.values, is_bad))
        return {};
    return collect<Index>(count_of(attribute.index) / 3, task, [&](Index face, std::vector<Index>& faces) {
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner)
            if (attribute.has(corner) && is_bad(attribute[corner]))
                return faces.push_back(face);
    });
}

/// Takes bad values off their corners and overwrites them, and returns the faces that had any.
template <class T, class Test>
std::vector<Index> set_aside(Attribute<T>& attribute, const Task& task, T filler, Test is_bad) {
    std::vector<Index> faces = faces_using(attribute, task, is_bad);
    for (const Index face : faces)
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner)
            if (attribute.has(corner) && is_bad(attribute[corner]))
                attribute.index[corner] = no_index;
    std::ranges::replace_if(attribute.values, is_bad, filler);
    return faces;
}

constexpr auto not_finite = [](const auto& value) { return !is_finite(value); };

void check_positions(Mesh& mesh, const std::string& name, const Task& task) {
    const auto refuse = [&](Index face) {
        const Object& object = mesh.objects[object_of_face(mesh, face)];
        throw non_finite_position(
            fmt::format("{}: triangle {} of {}", name, face - object.first_face, excerpt(object.name)));
    };
    if (const std::vector<Index> faces = set_aside(mesh.positions, task, vec3(0), not_finite); !faces.empty())
        refuse(faces[0]);
    for (const Object& object : mesh.objects)
        if (object.transform != dmat4(1))
            for (Index corner = 3 * object.first_face; corner < 3 * (object.first_face + object.face_count); ++corner)
                if (!is_finite(vec4(object.transform * glm::dvec4(mesh.positions[corner], 1))))
                    refuse(face_of(corner));
}

void repair_normals(Model& model, const Task& task) {
    Attribute<vec3>& normals = model.mesh.normals;
    const vec3 up(0, 1, 0);
    report_faces(model.repairs, "non-finite", set_aside(normals, task, up, not_finite),
                 "Some stored normals are not finite numbers, and were rebuilt.");
    report_faces(model.repairs, "zero-normal",
                 set_aside(normals, task, up, [](vec3 normal) { return normal == vec3(0); }));
    for_each_index(count_of(normals.values), task, [&](Index i) {
        // One that is unit as nearly as floats allow keeps its bits, so that an export reads back the same.
        if (vec3& normal = normals.values[i]; std::abs(dot(dvec3(normal), dvec3(normal)) - 1) > 1e-6)
            normal = unit_or_zero(normal);
    });
}

/// Takes all UVs off the faces that have only some, and returns those faces.
std::vector<Index> clear_partial_faces(Attribute<vec2>& uvs, const Task& task) {
    return collect<Index>(count_of(uvs.index) / 3, task, [&](Index face, std::vector<Index>& faces) {
        const std::span corners = std::span(uvs.index).subspan(3 * face, 3);
        if (std::ranges::count(corners, no_index) % 3 != 0) {
            std::ranges::fill(corners, no_index);
            faces.push_back(face);
        }
    });
}

void repair_uvs(Model& model, const Task& task) {
    Mesh& mesh = model.mesh;
    for (Index set = 0; set <= mesh.extra_uvs.size(); ++set) {
        Attribute<vec2>& uvs = set == 0 ? mesh.uvs : mesh.extra_uvs[set - 1];
        const auto maps_color = [&](const Material& material) {
            return material.color_map && material.color_map->uv_set == set;
        };
        const bool used = set == 0 || std::ranges::any_of(model.materials, maps_color);
        report_faces(model.repairs, "missing-uvs", clear_partial_faces(uvs, task));
        const std::vector<Index> faces = set_aside(uvs, task, vec2(0), not_finite);
        report_faces(model.repairs, used ? "non-finite" : "non-finite-spare-uvs", faces,
                     "Some UVs are not finite numbers, so their faces are treated as having none.");
        if (!faces.empty())
            clear_partial_faces(uvs, task);
    }
}

void repair_skin(Model& model) {
    std::size_t dropped = 0;
    for (Influence& influence : model.mesh.skin.influences)
        if (influence.bone >= model.bones.size() || !std::isfinite(influence.weight) || influence.weight < 0) {
            dropped += influence.weight != 0;
            influence = {};
        }
    if (dropped > 0)
        report(model.repairs, "weights-dropped", "the model", dropped);
    if (model.bones.empty() || model.mesh.skin.influences.empty())
        model.mesh.skin = {};
    for (Bone& bone : model.bones)
        for (int column = 0; column < 4; ++column)
            if (!is_finite(bone.bind_pose[column]))
                bone.bind_pose = mat4(1);
}

/// Keeps the materials that faces use, in the file's order, and adds a plain one for faces that have none.
void keep_used_materials(RawModel& raw) {
    Array<Index>& of_face = raw.model.mesh.materials;
    const Index plain = count_of(raw.materials);
    raw.materials.push_back({.material = {.name = "default"}});
    std::vector<Index> renumbered(raw.materials.size(), no_index);
    for (const Index material : of_face)
        renumbered[std::min(material, plain)] = 0;
    std::vector<RawMaterial> used;
    for (Index i = 0; i <= plain; ++i)
        if (renumbered[i] != no_index) {
            renumbered[i] = count_of(used);
            used.push_back(std::move(raw.materials[i]));
        }
    for (Index& material : of_face)
        material = renumbered[std::min(material, plain)];
    raw.materials = std::move(used);
}

Material finish_material(RawMaterial raw) {
    Material& material = raw.material;
    each_map(material, [](Slot, MapBinding& map) { map.strength = finite_or(map.strength, 1); });
    const auto is_replaced = [&](Slot slot) {
        return raw.map_replaces_color && material.map(slot) != nullptr && material.map(slot)->source.found();
    };
    // Other programs multiply the map by these, so an export to OBJ keeps them and any other lists them.
    for (const auto& [slot, keyword, color] :
         {std::tuple(Slot::color, "Kd", vec3(material.color)), std::tuple(Slot::emission, "Ke", material.emission)})
        if (is_replaced(slot) && raw.is_from_mtl && color != vec3(slot == Slot::color || color.r == 1 ? color.r : 0))
            material.mtl_values.push_back(fmt::format("{} {} {} {}", keyword, color.r, color.g, color.b));
    material.roughness = is_replaced(Slot::roughness) ? 1 : material.roughness;
    material.metallic = is_replaced(Slot::metal) ? 1 : material.metallic;
    material.emission = is_replaced(Slot::emission) ? vec3(1) : vec3(clamp_color(vec4(material.emission, 1)));
    // The colour stands in for a map that is missing, unless it is the black that some tools write beside every map.
    if (raw.map_replaces_color && material.color_map &&
        (material.color_map->source.found() || vec3(material.color) == vec3(0)))
        material.color = vec4(1, 1, 1, material.color.a);
    material.color = clamp_color(material.color);
    material.metallic = std::clamp(finite_or(material.metallic, 0), 0.0F, 1.0F);
    material.roughness = std::clamp(finite_or(material.roughness, 1), 0.0F, 1.0F);
    return std::move(material);
}

void check_encoding(RawModel& raw) {
    const Model& model = raw.model;
    const std::string* first = nullptr;
    const auto check = [&](const auto& things) {
        for (const auto& thing : things)
            first = first == nullptr && !is_utf8(thing.name) ? &thing.name : first;
    };
    check(model.images);
    check(model.mesh.objects);
    check(model.parts);
    for (const RawMaterial& entry : raw.materials)
        check(std::span(&entry.material, 1));
    if (first != nullptr)
        report(raw.model.repairs, "names-not-utf8", excerpt(last_name(*first)));
}

void name_materials(RawModel& raw) {
    DistinctNames names;
    for (RawMaterial& entry : raw.materials) {
        const std::string_view name = trim(entry.material.name);
        entry.material.name = names.claim(printable(name.empty() ? "material" : name));
    }
}

void tidy_names(Model& model) {
    const auto tidy = [](const std::string& name, const std::string& otherwise) {
        return printable(trim(name).empty() ? otherwise : trim(name));
    };
    const auto make_distinct = [&](auto& things, const std::string& otherwise) {
        DistinctNames names;
        for (auto& thing : things)
            thing.name = names.claim(tidy(thing.name, otherwise));
        return names;
    };
    // A group that only repeats its object adds nothing to select.
    std::erase_if(model.parts, [&](const Part& part) {
        const Object& object = model.mesh.objects[object_of_face(model.mesh, part.first_face)];
        return part.name == object.name && part.face_count == object.face_count;
    });
    DistinctNames names = make_distinct(model.mesh.objects, "object");
    std::unordered_map<std::string, std::string> part_names;
    for (Part& part : model.parts) {
        const auto [entry, is_new] = part_names.try_emplace(part.name);
        if (is_new)
            entry->second = names.claim(tidy(part.name, "group"));
        part.name = entry->second;
    }
    make_distinct(model.materials, "material");
    make_distinct(model.bones, "bone");
    model.armature = printable(model.armature);
}

void turn_y_up(Model& model) {
    model.turned_y_up = true;
    Mesh& mesh = model.mesh;
    for (Attribute<vec3>* attribute : {&mesh.positions, &mesh.normals, &mesh.bitangents})
        for (vec3& value : attribute->values)
            value = y_up(value);
    for (vec4& tangent : mesh.tangents.values)
        tangent = vec4(y_up(vec3(tangent)), tangent.w);
    const mat4 turn(z_up_to_y_up);
    for (Object& object : mesh.objects)
        object.transform = dmat4(turn) * object.transform * dmat4(transpose(turn));
    for (Bone& bone : model.bones)
        bone.bind_pose = turn * bone.bind_pose;
}

} // namespace

Model finish(RawModel raw, const fs::path& path, const LoadOptions& options, const Task& task) {
    Model& model = raw.model;
    Mesh& mesh = model.mesh;
    const std::string name = printable(utf8(path));
    if (mesh.face_count() == 0)
        throw Error(name, "it holds no triangles",
                    "Export it again with its meshes selected and converted to polygons");
    model.path = path;
    std::erase_if(mesh.objects, [](const Object& object) { return object.face_count == 0; });

    keep_used_materials(raw);
    check_encoding(raw);
    name_materials(raw);
    for (RawMaterial& entry : raw.materials) // A colour map's brightness is never meant as its opacity.
        if (const auto opacity = entry.material.other_maps.find(Slot::opacity);
            opacity != entry.material.other_maps.end() && entry.material.color_map &&
            opacity->second.channel == Channel::any &&
            opacity->second.source.key() == entry.material.color_map->source.key())
            opacity->second.channel = Channel::alpha;
    apply_bindings(raw, options);
    model.stored_uv_sets = count_of(mesh.extra_uvs) + 1;
    bake_uv_mappings(raw);
    split_udim_tiles(raw, *options.finder);
    find_images(raw, *options.finder, task);
    for (RawMaterial& material : raw.materials)
        model.materials.push_back(finish_material(std::move(material)));
    tidy_names(model);

    check_positions(mesh, name, task);

    repair_normals(model, task);
    repair_uvs(model, task);
    repair_skin(model);
    for (vec4& color : mesh.colors.values)
        color = clamp_color(color);
    each_attribute(mesh, [](auto& attribute) {
        if (std::ranges::all_of(attribute.index, [](Index index) { return index == no_index; }))
            attribute = {};
    });
    if (raw.z_up)
        turn_y_up(model);
    return std::move(model);
}

} // namespace tbn
