#include "meshproc/frames/stored_frames.hpp"
#include "meshproc/frames/trace_splits.hpp"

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
            .mirrored = negative};
}

} // namespace

Frames stored_frames(const Mesh& mesh, const Topology& topology, const Attribute<vec3>& normals, const Frames& computed,
                     bool own_bitangent, const Task& task) {
    const auto differ = [&](Index a, Index b) {
        if (!mesh.tangents.has(a) && !mesh.tangents.has(b))
            return split_between(computed.values, computed.index[a], computed.index[b]);
        const auto is_mirrored = [&](Index corner) { return mesh.tangents.has(corner) && mesh.tangents[corner].w < 0; };
        return first_of(
            Split::smoothing, [&] { return compare_corners(normals, a, b); }, Split::mirror,
            [&] { return is_mirrored(a) <=> is_mirrored(b); }, Split::stored_tangents,
            [&] { return compare_corners(mesh.tangents, a, b); }, Split::stored_tangents,
            [&] { return compare_corners(mesh.bitangents, a, b); });
    };
    const auto grouper = [&, first = Array<Index>(), firsts = Array<Index>(),
                          branches = Array<Branch>()](Index begin, Index end, Groups<Frame>& groups) mutable {
        each_star(topology, begin, end, groups, [&](std::span<const Index> star, Index* frame_of) {
            classify(count_of(star), first, [&](Index a, Index b) { return differ(star[a], star[b]).order; });
            firsts.clear();
            for (Index i = 0; i < count_of(star); ++i) {
                frame_of[i] = first[i] == i ? count_of(groups.values) : frame_of[first[i]];
                if (first[i] != i)
                    continue;
                firsts.push_back(star[i]);
                groups.values.push_back(mesh.tangents.has(star[i])
                                            ? stored_frame(mesh, normals[star[i]], star[i], own_bitangent)
                                            : computed[star[i]]);
            }
            record_splits(std::span(groups.values).last(firsts.size()), branches,
                          [&](Index a, Index b) { return differ(firsts[a], firsts[b]); });
        });
    };
    return group_stars<Frame>(topology, mesh.tangents.values.size(), task, grouper);
}

} // namespace tbn
