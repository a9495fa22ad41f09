#include "meshproc/frames/stored_frames.hpp"

#include "meshproc/mesh/stars.hpp"

namespace tbn {
namespace {

/// Leaves a vector that is unit to within rounding alone, so that an export reads back bit for bit.
vec3 tidy(vec3 v) {
    return std::abs(dot(v, v) - 1) < 1e-6F ? v : unit_or_zero(v);
}

Frame stored_frame(const Mesh& mesh, vec3 normal, Index corner, bool own_bitangent) {
    const vec4 stored = mesh.tangents[corner];
    const bool negative = stored.w < 0;
    const bool made_up = glm::length(cross(normal, tidy(vec3(stored)))) < 1e-3F;
    const vec3 tangent = made_up ? any_perpendicular(normal) : tidy(vec3(stored));
    const vec3 own = own_bitangent ? tidy(mesh.bitangents.value_or(corner, vec3(0))) : vec3(0);
    return {.tangent = tangent,
            .bitangent = own != vec3(0) ? own : unit_or_zero(cross(normal, tangent)) * (negative ? -1.0F : 1.0F),
            .normal = normal,
            .sign = static_cast<std::int8_t>(negative ? -1 : 1),
            .made_up = made_up,
            .mirrored = negative,
            .fan = 0};
}

} // namespace

Frames stored_frames(const Mesh& mesh, const Topology& topology, const Attribute<vec3>& normals, const Frames& computed,
                     bool own_bitangent, const Task& task) {
    const auto compare = [&](Index a, Index b) {
        std::strong_ordering order = compare_corners(mesh.tangents, a, b);
        if (std::is_eq(order) && !mesh.tangents.has(a))
            return computed.index[a] <=> computed.index[b];
        order = std::is_eq(order) ? compare_corners(normals, a, b) : order;
        return std::is_eq(order) ? compare_corners(mesh.bitangents, a, b) : order;
    };
    const auto grouper = [&, first = Array<Index>()](Index begin, Index end, Groups<Frame>& groups) mutable {
        each_star(topology, begin, end, groups, [&](std::span<const Index> star, Index* frame_of) {
            classify(count_of(star), first, [&](Index a, Index b) { return compare(star[a], star[b]); });
            for (Index i = 0; i < count_of(star); ++i) {
                frame_of[i] = first[i] == i ? count_of(groups.values) : frame_of[first[i]];
                if (first[i] == i)
                    groups.values.push_back(mesh.tangents.has(star[i])
                                                ? stored_frame(mesh, normals[star[i]], star[i], own_bitangent)
                                                : computed[star[i]]);
            }
        });
    };
    return group_stars<Frame>(topology, mesh.tangents.values.size(), task, grouper);
}

} // namespace tbn
