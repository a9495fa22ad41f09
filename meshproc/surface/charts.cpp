#include "meshproc/charts.hpp"

#include "meshproc/mesh/stars.hpp"
#include "meshproc/parallel.hpp"

namespace tbn {
namespace {

/// Joins the faces of one star that share an edge in either direction. `Edges` leaves out what this is for: faces that
/// are collapsed, turned over or more than two to an edge.
void join_around(const Mesh& mesh, const Topology& topology, Index point, UnionFind& faces) {
    const std::span<const Index> star = topology.star(point);
    const auto near = [&](Index spoke) { return star[spoke / 2]; };
    const auto far = [&](Index spoke) {
        return spoke % 2 == 0 ? next_corner(near(spoke)) : previous_corner(near(spoke));
    };
    Array<Index> first;
    classify(2 * count_of(star), first,
             [&](Index a, Index b) { return topology.point_of(mesh, far(a)) <=> topology.point_of(mesh, far(b)); });
    Array<Index> previous(first.size()); // The spoke before it along the same edge. At the first spoke, the latest.
    for (Index spoke = 0; spoke < count_of(first); ++spoke) {
        previous[spoke] = first[spoke] == spoke ? spoke : std::exchange(previous[first[spoke]], spoke);
        // Trying every pair of faces on an edge that has thousands would take quadratic time.
        for (Index other = spoke, tries = 0; other != first[spoke] && tries < small_star; ++tries) {
            other = previous[other];
            if (uvs_meet(mesh, near(spoke), near(other)) && uvs_meet(mesh, far(spoke), far(other)))
                faces.join(face_of(near(spoke)), face_of(near(other)));
        }
    }
}

UnionFind connect_faces(const Mesh& mesh, const Topology& topology, const Edges& edges, const Task& task) {
    UnionFind faces;
    faces.reset(mesh.face_count());
    // Joins inside a block touch only that block's sets, so blocks can run side by side. The rest follow in order.
    const auto join_block = [&](Index begin, Index end) {
        std::vector<Index> left_over;
        for (Index corner = 3 * begin; corner < 3 * end; ++corner) {
            const Index opposite = edges.opposite[corner];
            if (opposite == no_index)
                left_over.push_back(corner);
            else if (opposite < corner && uvs_continue(mesh, corner, opposite))
                face_of(opposite) >= begin ? faces.join(face_of(corner), face_of(opposite))
                                           : left_over.push_back(corner);
        }
        return left_over;
    };
    std::vector<bool> irregular(topology.point_count(), false);
    for (const std::vector<Index>& left_over : map_blocks(mesh.face_count(), task, join_block, 8 * default_block))
        for (const Index corner : left_over) {
            if (edges.opposite[corner] == no_index)
                irregular[topology.point_of(mesh, corner)] = true;
            else
                faces.join(face_of(corner), face_of(edges.opposite[corner]));
        }
    for (const Index corner : edges.non_manifold)
        irregular[topology.point_of(mesh, corner)] = true;
    task.check();
    for (Index point = 0; point < topology.point_count(); ++point)
        if (irregular[point])
            join_around(mesh, topology, point, faces);
    return faces;
}

vec2 uv_centre(const Mesh& mesh, Index face) {
    const auto [a, b, c] = on_face(mesh.uvs, face);
    return (a + b + c) / 3.0F;
}

} // namespace

Charts find_charts(const Mesh& mesh, const Topology& topology, const Edges& edges, const Task& task) {
    Charts result{Array<Index>(mesh.face_count(), no_index), {}};
    if (mesh.uvs.empty())
        return result;
    UnionFind faces = connect_faces(mesh, topology, edges, task);

    struct Totals {
        dvec2 moment{0};
        double area = 0;
        double nearest = std::numeric_limits<double>::infinity();
    };
    std::vector<Totals> totals;
    for (Index face = 0; face < mesh.face_count(); ++face) {
        if (!mesh.uvs.has(3 * face))
            continue;
        const Index root = faces.find(face);
        const Index chart = result.of_face[face] = root == face ? count_of(totals) : result.of_face[root];
        if (root == face) {
            totals.emplace_back();
            result.charts.push_back({.middle_face = face});
        }
        const double area = uv_determinant(mesh, face) / 2.0;
        totals[chart].moment += dvec2(uv_centre(mesh, face)) * std::abs(area);
        totals[chart].area += std::abs(area);
    }
    for (Index chart = 0; chart < count_of(totals); ++chart) {
        totals[chart].moment /= totals[chart].area;
        result.charts[chart].uv_area = static_cast<float>(totals[chart].area);
    }
    for (Index face = 0; face < mesh.face_count(); ++face) {
        const Index chart = result.of_face[face];
        if (chart == no_index)
            continue;
        const dvec2 offset = dvec2(uv_centre(mesh, face)) - totals[chart].moment;
        if (dot(offset, offset) < totals[chart].nearest) {
            totals[chart].nearest = dot(offset, offset);
            result.charts[chart].middle_face = face;
        }
    }
    return result;
}

} // namespace tbn
