#pragma once

#include "meshproc/model.hpp"
#include "meshproc/text.hpp"

#include <set>

namespace tbn::test {

/// The first promise of `Model` and `Mesh` that a loaded model breaks, or nothing.
inline std::string broken_rule(const Model& model) {
    const Mesh& mesh = model.mesh;
    std::string broken;
    const auto require = [&](bool holds, const char* rule) {
        if (!holds && broken.empty())
            broken = rule;
        return holds;
    };
    each_attribute(mesh, [&](const auto& attribute) {
        require(attribute.empty() || attribute.index.size() == 3 * mesh.face_count(), "one index for each corner");
        for (const Index index : attribute.index)
            require(index == no_index || index < attribute.values.size(), "indices in range");
    });
    require(mesh.positions.complete(), "a position on every corner");
    for (const std::size_t size : {mesh.materials.size(), mesh.smoothing.size(), mesh.face_flags.size()})
        require(size == mesh.face_count(), "one entry for each face");
    Index covered = 0;
    std::set<std::string> names;
    for (const Object& object : mesh.objects) {
        require(object.first_face == covered && object.face_count > 0, "objects in face order");
        require(names.insert(object.name).second && object.name == printable(object.name), "distinct, clean names");
        covered += object.face_count;
    }
    require(covered == mesh.face_count(), "objects cover every face");
    if (!broken.empty())
        return broken;

    std::vector<Index> user(mesh.positions.values.size(), no_index);
    each_face(mesh, 0, mesh.face_count(), [&](Index face, Index object) {
        require(mesh.materials[face] < model.materials.size(), "a material on every face");
        require((mesh.face_flags[face] & face_flag::starts_quad) == 0 || face + 1 < mesh.face_count(), "whole quads");
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner) {
            const Index before = std::exchange(user[mesh.positions.index[corner]], object);
            require(before == no_index || before == object, "no position in two objects");
            require(is_finite(vec4(mesh.objects[object].transform * glm::dvec4(mesh.positions[corner], 1))),
                    "finite positions");
            require(std::abs(length(mesh.normals.value_or(corner, vec3(1, 0, 0))) - 1) < 1e-5F, "unit normals");
            for (Index set = 0; set <= mesh.extra_uvs.size(); ++set) {
                require(mesh.uv_set(set).has(corner) == mesh.uv_set(set).has(3 * face), "UVs on all corners or none");
                require(is_finite(mesh.uv_set(set).value_or(corner, vec2(0))), "finite UVs");
            }
        }
    });
    for (const Material& material : model.materials)
        require(!material.color_map || material.color_map->uv_set <= mesh.extra_uvs.size(), "a map's UV set exists");
    for (Index end = 0; const Part& part : model.parts) {
        require(part.first_face >= end && !names.contains(part.name), "parts in face order, with their own names");
        end = part.first_face + part.face_count;
        require(end <= mesh.face_count(), "parts within the mesh");
    }
    if (!mesh.skin.empty() && require(mesh.skin.first.size() == user.size() + 1, "influences for each position"))
        require(std::ranges::is_sorted(mesh.skin.first) && mesh.skin.first.back() == mesh.skin.influences.size(),
                "influences in order");
    for (const Influence& influence : mesh.skin.influences)
        require(influence.bone < model.bones.size() && influence.weight >= 0, "a bone for every influence");
    return broken;
}

} // namespace tbn::test
