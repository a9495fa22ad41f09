#pragma once

#include "meshproc/mesh.hpp"
#include "meshproc/task.hpp"

namespace tbn {

/// A *point* is a position in use, by value, within one object. Its *star* is the corners that lie on it.
struct Topology {
    Array<Index> point_of_position; ///< `no_index` for unused positions. Points are numbered in order of position.
    Array<Index> star_start;        ///< Where each point's corners start, and one more for the end.
    Array<Index> star_corners;      ///< In file order within a star.
    float unit_scale = 1;           ///< A power of two that brings the mesh near unit size, so that floats keep range.

    Index point_count() const { return count_of(star_start) - 1; }
    std::span<const Index> star(Index point) const { return stars(point, point + 1); }
    /// The corners of the points from `first` up to `end`.
    std::span<const Index> stars(Index first, Index end) const {
        return {star_corners.data() + star_start[first], star_start[end] - star_start[first]};
    }
    /// One corner that lies on the point.
    Index first_corner(Index point) const { return star_corners[star_start[point]]; }
    Index point_of(const Mesh& mesh, Index corner) const { return point_of_position[mesh.positions.index[corner]]; }
    /// Such a face has no edges, and MikkTSpace leaves it out.
    bool has_equal_points(const Mesh& mesh, Index face) const {
        const Index a = point_of(mesh, 3 * face), b = point_of(mesh, 3 * face + 1), c = point_of(mesh, 3 * face + 2);
        return a == b || b == c || a == c;
    }
};

Topology build_topology(const Mesh& mesh, const Task& task = {});

/// Which faces meet at each edge. Ends are compared as points.
struct Edges {
    /// For each corner, the corner whose edge is the same one run backwards; `no_index` on a border or a face with two
    /// equal points. Where more than two faces meet, they are paired in file order.
    Array<Index> opposite;
    /// One corner for each edge that has more than two faces, or two that run the same way.
    std::vector<Index> non_manifold;
};

Edges find_edges(const Mesh& mesh, const Topology& topology, const Task& task = {});

} // namespace tbn
