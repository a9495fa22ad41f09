#include "meshproc/io/read/raw_model.hpp"

#include "meshproc/parallel.hpp"

#include <fmt/core.h>
#include <tiny_gltf.h>

namespace tbn {
namespace {

/// `pick(mesh)` points to one attribute of a mesh, or is null.
template <class T, class Pick>
void join_attribute(Attribute<T>& joined, std::span<const Mesh* const> meshes, std::span<const Index> first_face,
                    const Task& task, Pick pick) {
    std::vector<std::size_t> first_value{0};
    bool present = false;
    for (const Mesh* mesh : meshes) {
        const Attribute<T>* part = pick(*mesh);
        present = present || (part && !part->empty());
        first_value.push_back(first_value.back() + (part ? part->values.size() : 0));
    }
    if (!present)
        return;
    joined.values.resize(first_value.back());
    joined.index.resize(3 * first_face.back());
    const auto copy = [&](Index i) {
        const Attribute<T>* part = pick(*meshes[i]);
        if (part)
            std::ranges::copy(part->values, joined.values.data() + first_value[i]);
        for (Index corner = 0; corner < meshes[i]->corner_count(); ++corner)
            joined.index[3 * first_face[i] + corner] =
                part && part->has(corner) ? static_cast<Index>(first_value[i]) + part->index[corner] : no_index;
    };
    for_each_index(count_of(meshes), task, copy, count_of(meshes) / 64 + 1);
}

Skin join_skins(std::span<const Mesh* const> meshes) {
    Skin joined;
    if (std::ranges::all_of(meshes, [](const Mesh* mesh) { return mesh->skin.empty(); }))
        return joined;
    for (const Mesh* mesh : meshes) {
        const Skin& skin = mesh->skin;
        for (Index position = 0; position < mesh->positions.values.size(); ++position)
            joined.first.push_back(count_of(joined.influences) + (skin.empty() ? 0 : skin.first[position]));
        joined.influences.insert(joined.influences.end(), skin.influences.begin(), skin.influences.end());
    }
    joined.first.push_back(count_of(joined.influences));
    return joined;
}

} // namespace

Mesh join_meshes(std::span<const Mesh* const> meshes, const Task& task) {
    Mesh joined;
    std::vector<Index> first_face{0};
    for (const Mesh* mesh : meshes) {
        first_face.push_back(first_face.back() + mesh->face_count());
        joined.extra_uvs.resize(std::max(joined.extra_uvs.size(), mesh->extra_uvs.size()));
    }
    const auto join_corners = [&](auto... members) {
        (join_attribute(joined.*members, meshes, first_face, task, [&](const Mesh& mesh) { return &(mesh.*members); }),
         ...);
    };
    join_corners(&Mesh::positions, &Mesh::uvs, &Mesh::normals, &Mesh::tangents, &Mesh::bitangents, &Mesh::colors);
    for (std::size_t set = 0; set < joined.extra_uvs.size(); ++set)
        join_attribute(joined.extra_uvs[set], meshes, first_face, task,
                       [&](const Mesh& mesh) { return set < mesh.extra_uvs.size() ? &mesh.extra_uvs[set] : nullptr; });
    const auto join_faces = [&](auto member) {
        (joined.*member).resize(first_face.back());
        for (std::size_t i = 0; i < meshes.size(); ++i)
            std::ranges::copy(meshes[i]->*member, (joined.*member).data() + first_face[i]);
    };
    join_faces(&Mesh::materials);
    join_faces(&Mesh::smoothing);
    join_faces(&Mesh::face_flags);
    joined.skin = join_skins(meshes);
    for (const Mesh* mesh : meshes)
        for (Index position = 0; position < count_of(mesh->positions.values); ++position)
            joined.file_numbers.push_back(mesh->file_number(position));
    return joined;
}

Mesh join_objects(std::vector<Mesh> meshes, const Task& task) {
    if (meshes.size() == 1)
        return std::move(meshes[0]);
    std::vector<const Mesh*> parts(meshes.size());
    std::ranges::transform(meshes, parts.begin(), [](const Mesh& mesh) { return &mesh; });
    Mesh joined = join_meshes(parts, task);
    Index first_face = 0;
    for (Mesh& mesh : meshes) {
        joined.objects.emplace_back(std::move(mesh.objects[0])).first_face = first_face;
        first_face += mesh.face_count();
    }
    return joined;
}

bool are_implied(const Mesh& mesh, const Attribute<vec4>& tangents, const Attribute<vec3>& bitangents) {
    constexpr float same_cosine = 0.9997F; // Of 1.4 degrees, which covers vectors of 8 bits.
    for (Index corner = 0; corner < mesh.corner_count() && !bitangents.empty(); ++corner) {
        const vec4 tangent = tangents.value_or(corner, vec4(0));
        const vec3 implied = unit_or_zero(cross(mesh.normals.value_or(corner, vec3(0)), vec3(tangent)) * tangent.w);
        if (implied != vec3(0) && !(dot(implied, unit_or_zero(bitangents.value_or(corner, implied))) > same_cosine))
            return false;
    }
    return true;
}

std::pair<Attribute<vec4>, Attribute<vec3>> with_signs(const Mesh& mesh, const Attribute<vec3>& tangents,
                                                       Attribute<vec3> binormals) {
    Attribute<vec4> signed_tangents{{}, tangents.index};
    for (const vec3 tangent : tangents.values)
        signed_tangents.values.emplace_back(tangent, 1);
    Array<Index> negative(tangents.values.size(), no_index); // Each value's twin.
    for (Index corner = 0; corner < count_of(tangents.index); ++corner) {
        const vec3 normal = mesh.normals.has(corner) ? mesh.normals[corner] : face_normal(mesh, face_of(corner));
        if (!tangents.has(corner) || !(dot(cross(normal, tangents[corner]), binormals.value_or(corner, vec3(0))) < 0))
            continue;
        Index& twin = negative[tangents.index[corner]];
        if (twin == no_index) {
            twin = count_of(signed_tangents.values);
            signed_tangents.values.emplace_back(tangents[corner], -1);
        }
        signed_tangents.index[corner] = twin;
    }
    if (are_implied(mesh, signed_tangents, binormals))
        binormals = {};
    return {std::move(signed_tangents), std::move(binormals)};
}

std::string decode_base64(std::string_view text) {
    std::vector<unsigned char> bytes;
    std::string type;
    tinygltf::DecodeDataURI(&bytes, type, std::string("data:application/octet-stream;base64,").append(text), 0, false);
    return {bytes.begin(), bytes.end()};
}

Error non_finite_position(const std::string& where) {
    return {where, "a position is not a finite number", "Delete or move that vertex, and export again"};
}

Error too_many_triangles(const std::string& where) {
    return {where, fmt::format("the model is over the limit of {} million triangles", limits::triangles / 1'000'000),
            "Export a part of it, or a lower level of detail"};
}

Error too_many_corners(const std::string& where) {
    return {where, fmt::format("a face is over the limit of {} corners a polygon", limits::polygon_corners),
            "Triangulate it before exporting"};
}

Error nested_too_deeply(const std::string& where) {
    return {where, fmt::format("it is over the limit of {} levels of nesting", limits::nesting),
            "Flatten the hierarchy and export again"};
}

} // namespace tbn
