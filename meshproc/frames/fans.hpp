#pragma once
// Which faces around a point may share a tangent frame, before the rotation rule has its say.

#include "meshproc/frames/trace_splits.hpp"
#include "meshproc/pipeline.hpp"

namespace tbn {

/// How a face lies in UV space.
struct FaceMapping {
    float determinant; ///< 0 for a face that adds nothing: one with no UV area or with two equal points.
    std::int8_t hand;  ///< 1 or -1. With no UV area: that of the fan that reaches it first, or 0.
    bool collapsed;    ///< It has two equal points.

    bool sound() const { return determinant != 0; }
};

/// What the split rules look at.
struct FrameInputs {
    const Mesh& mesh;
    const Topology& topology;
    const Attribute<vec3>& normals;
    TangentOptions options;

    /// The rules that compare the values on two corners of one point. They come before the mirror and fans rules.
    FirstDifference differ(Index a, Index b) const {
        constexpr auto equal = std::strong_ordering::equal;
        return first_of(
            Split::material,
            [&] { return options.split_materials ? mesh.materials[face_of(a)] <=> mesh.materials[face_of(b)] : equal; },
            Split::smoothing, [&] { return compare_corners(normals, a, b); }, Split::uv_seam,
            [&] { return options.split_uv_seams ? compare_corners(mesh.uvs, a, b) : equal; });
    }
    bool alike(Index a, Index b) const { return std::is_eq(differ(a, b).order); }
    /// Given that the edge leaving `corner` is the one that arrives at `neighbour`: whether it is whole at both ends.
    bool joined(Index corner, Index neighbour) const {
        return alike(corner, neighbour) && alike(next_corner(corner), previous_corner(neighbour));
    }
};

Array<FaceMapping> map_faces(const FrameInputs& inputs, const Task& task);

/// The far ends of each corner's leaving and arriving edges, for `pair_edges`.
inline void list_edge_ends(const FrameInputs& inputs, std::span<const FaceMapping> faces, std::span<const Index> star,
                           Array<Index>& goes_to, Array<Index>& comes_from) {
    goes_to.resize(star.size());
    comes_from.resize(star.size());
    for (std::size_t i = 0; i < star.size(); ++i) {
        const bool collapsed = faces[face_of(star[i])].collapsed;
        goes_to[i] = collapsed ? no_index : inputs.topology.point_of(inputs.mesh, next_corner(star[i]));
        comes_from[i] = collapsed ? no_index : inputs.topology.point_of(inputs.mesh, previous_corner(star[i]));
    }
}

/// A quick test that spares most stars the general rules. True only if all faces are sound and no rule but rotation
/// could part any two corners.
bool is_plain_star(const FrameInputs& inputs, std::span<const FaceMapping> faces, std::span<const Index> star);

} // namespace tbn
