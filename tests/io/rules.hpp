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
    };
    if (const std::optional<std::string> rule = validate(mesh))
        return *rule;
    std::set<std::string> names;
    for (const Object& object : mesh.objects)
        require(names.insert(object.name).second && object.name == printable(object.name), "distinct, clean names");
    each_face(mesh, 0, mesh.face_count(), [&](Index face, Index object) {
        require(mesh.materials[face] < model.materials.size(), "a material on every face");
        require((mesh.face_flags[face] & face_flag::starts_quad) == 0 || face + 1 < mesh.face_count(), "whole quads");
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner) {
            require(is_finite(vec4(mesh.objects[object].transform * glm::dvec4(mesh.positions[corner], 1))),
                    "finite positions");
            for (const Attribute<vec2>& set : mesh.extra_uvs) {
                require(set.has(corner) == set.has(3 * face), "UVs on all corners or none");
                require(is_finite(set.value_or(corner, vec2(0))), "finite UVs");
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
    require(std::ranges::is_sorted(mesh.skin.first), "influences in order");
    for (const Influence& influence : mesh.skin.influences)
        require(influence.bone < model.bones.size() && influence.weight >= 0, "a bone for every influence");
    return broken;
}

} // namespace tbn::test
