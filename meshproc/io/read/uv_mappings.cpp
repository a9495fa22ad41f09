// Bakes each map's choice of UV set, and its transform, into the mesh.

#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

#include <algorithm>

namespace tbn {
namespace {

/// The UVs that each face has under its material's mapping. With no mapping it gets none.
Attribute<vec2> mapped_uvs(const Mesh& mesh, std::span<const std::optional<UvMapping>> mappings) {
    struct Made {
        Index material = no_index;
        Index value = 0;
    };
    std::vector<std::vector<Made>> made(mesh.extra_uvs.size() + 1);
    for (Index set = 0; set < made.size(); ++set)
        made[set].resize(mesh.uv_set(set).values.size());
    Attribute<vec2> mapped{{}, Array<Index>(mesh.corner_count(), no_index)};
    for (Index corner = 0; corner < mesh.corner_count(); ++corner) {
        const Index material = mesh.materials[face_of(corner)];
        const std::optional<UvMapping>& mapping = mappings[material];
        if (!mapping || !mesh.uv_set(mapping->set).has(corner))
            continue;
        const Attribute<vec2>& source = mesh.uv_set(mapping->set);
        Made& last = made[mapping->set][source.index[corner]];
        if (last.material != material) {
            last = {material, count_of(mapped.values)};
            mapped.values.emplace_back(mapping->transform * vec3(source[corner], 1));
        }
        mapped.index[corner] = last.value;
    }
    return mapped;
}

bool keeps_axes(const mat3& m) {
    return m[0].y == 0 && m[1].x == 0 && m[0].x >= 0 && m[1].y >= 0;
}

/// Exporters make tangents for the UVs as stored. Where a transform then turns or mirrors those, each tangent is turned
/// by as much as U was, which leaves it exactly as right or wrong as before. Tangents that already suit the transformed
/// UVs better are left alone.
void turn_tangents(RawModel& raw, const Attribute<vec2>& mapped) {
    struct Turn {
        vec3 before{0};
        vec3 after{0};
        vec3 normal{0};
        Index material = no_index;
    };
    Mesh& mesh = raw.model.mesh;
    std::vector<Turn> turns(mesh.tangents.values.size());
    std::vector<double> gain(raw.materials.size()); // How much better the tangents suit the transformed UVs.
    for (Index face = 0; face < mesh.face_count(); ++face) {
        const Index material = mesh.materials[face];
        const auto [set, m] = raw.materials[material].uv_mapping(Slot::normal);
        if (keeps_axes(m) || !mesh.tangents.has(3 * face) || !mapped.has(3 * face))
            continue;
        const vec3 before = face_tangent(mesh, face, mesh.uv_set(set));
        const vec3 after = face_tangent(mesh, face, mapped);
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner) {
            Turn& turn = turns[mesh.tangents.index[corner]];
            const vec3 normal = unit_or_zero(mesh.normals.value_or(corner, face_normal(mesh, face)));
            turn = {turn.before + before, turn.after + after, normal, material};
            gain[material] += dot(unit_or_zero(vec3(mesh.tangents[corner])), after - before);
        }
    }
    std::vector<bool> reported(raw.materials.size());
    for (Index i = 0; i < turns.size(); ++i) {
        const auto& [before, after, normal, material] = turns[i];
        if (material == no_index || gain[material] > 1e-3)
            continue;
        const float angle = std::atan2(dot(cross(before, after), normal), dot(project_to_plane(before, normal), after));
        const auto turned = [&, axis = normal](vec3 v) {
            return v + project_to_plane(v, axis) * (std::cos(angle) - 1) + cross(axis, v) * std::sin(angle);
        };
        const float mirror = determinant(raw.materials[material].uv_mapping(Slot::normal).transform) < 0 ? -1.0F : 1.0F;
        vec4& tangent = mesh.tangents.values[i];
        tangent = vec4(turned(vec3(tangent)), tangent.w * mirror);
        if (!reported[material])
            report(raw.model.repairs, "tangents-turned", excerpt(raw.materials[material].material.name));
        reported[material] = true;
    }
    // A stored bitangent cannot follow a turn of U alone, so there it gives way to the sign.
    for (Index corner = 0; corner < mesh.bitangents.index.size(); ++corner)
        if (reported[mesh.materials[face_of(corner)]])
            mesh.bitangents.index[corner] = no_index;
}

/// How the UVs of `mapping` follow from those of `main`, if a scale and an offset can say it.
std::optional<UvScale> scale_between(const UvMapping& main, const UvMapping& mapping) {
    const mat3 m = mapping.transform * inverse(main.transform);
    const bool is_scale = mapping.set == main.set && std::abs(m[0].y) + std::abs(m[1].x) < 1e-6F * std::abs(m[0].x) &&
                          is_finite(m[0] + m[1] + m[2]);
    return is_scale ? std::optional(UvScale{{m[0].x, m[1].y}, vec2(m[2])}) : std::nullopt;
}

} // namespace

void bake_uv_mappings(RawModel& raw) {
    Mesh& mesh = raw.model.mesh;
    const Index new_set = count_of(mesh.extra_uvs) + 1;
    std::vector<std::optional<UvMapping>> main_mappings;
    std::vector<std::vector<std::optional<UvMapping>>> new_sets; // For each, the mapping of each material.
    for (RawMaterial& entry : raw.materials) {
        for (auto& [slot, mapping] : entry.uv_mappings)
            if (mapping.set >= new_set)
                mapping.set = 0;
        // With no normal map, one that is named later should lie as the colours do. A glTF's tangents belong
        // to the UVs as they are stored, so there the colours may not turn them.
        const UvMapping color = entry.uv_mapping(Slot::color);
        const bool follows_color =
            !entry.material.normal_map && color.set == 0 && (!raw.model.gltf || keeps_axes(color.transform));
        const UvMapping main = follows_color ? color : entry.uv_mapping(Slot::normal);
        std::vector<UvMapping> own;
        each_map(entry.material, [&](Slot slot, MapBinding& map) {
            const UvMapping mapping = entry.uv_mapping(slot);
            if (mapping == main)
                return;
            map.from_first_set = scale_between(main, mapping);
            map.uv_set = mapping.set;
            if (mapping.set > 0 && mapping.transform == mat3(1))
                return;
            const auto number = static_cast<Index>(std::ranges::find(own, mapping) - own.begin());
            if (number == own.size())
                own.push_back(mapping);
            if (number == new_sets.size())
                new_sets.emplace_back(raw.materials.size());
            new_sets[number][main_mappings.size()] = mapping;
            map.uv_set = new_set + number;
        });
        main_mappings.emplace_back(main);
    }
    for (const auto& mappings : new_sets)
        mesh.extra_uvs.push_back(mapped_uvs(mesh, mappings));
    if (std::ranges::any_of(main_mappings, [](const auto& mapping) { return *mapping != UvMapping{}; })) {
        Attribute<vec2> mapped = mapped_uvs(mesh, main_mappings);
        if (!mesh.tangents.empty())
            turn_tangents(raw, mapped);
        if (std::ranges::any_of(main_mappings, [](const auto& mapping) { return mapping->set != 0; })) {
            mesh.extra_uvs.push_back(std::move(mesh.uvs));
            mesh.file_set_0 = count_of(mesh.extra_uvs);
        }
        mesh.uvs = std::move(mapped);
    }
}

} // namespace tbn
