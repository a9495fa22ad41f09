#include "meshproc/mesh/stars.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/topology.hpp"

#include <cassert>

namespace tbn {

Edges find_edges(const Mesh& mesh, const Topology& topology, const Task& task) {
    Edges edges;
    edges.opposite.resize(mesh.corner_count());
    const auto pair_block = [&](Index begin, Index end) {
        std::vector<Index> non_manifold;
        Array<Index> goes_to, comes_from, first;
        for (Index point = begin; point < end; ++point) {
            const std::span<const Index> star = topology.star(point);
            const Index count = count_of(star);
            goes_to.resize(count);
            comes_from.resize(count);
            for (Index i = 0; i < count; ++i) {
                const Index next = topology.point_of(mesh, next_corner(star[i]));
                const Index previous = topology.point_of(mesh, previous_corner(star[i]));
                const bool collapsed = topology.has_equal_points(mesh, face_of(star[i]));
                goes_to[i] = collapsed ? no_index : next;
                comes_from[i] = collapsed ? no_index : previous;
                edges.opposite[star[i]] = no_index;
            }
            pair_edges(goes_to, comes_from, [&](Index i, Index j) {
                edges.opposite[star[i]] = previous_corner(star[j]);
                return true;
            });
            // Any edge with too many faces leaves one of its ends twice.
            classify(count, first, [&](Index a, Index b) { return goes_to[a] <=> goes_to[b]; });
            for (Index i = 0; i < count; ++i)
                if (first[i] != i && goes_to[first[i]] != no_index) {
                    non_manifold.push_back(star[first[i]]);
                    goes_to[first[i]] = no_index;
                }
        }
        return non_manifold;
    };
    std::vector<Index> crowded;
    for (const std::vector<Index>& found : map_blocks(topology.point_count(), task, pair_block))
        crowded.insert(crowded.end(), found.begin(), found.end());
    std::ranges::sort(crowded);
    for (const Index corner : crowded) // An edge that leaves both its ends twice was found from each.
        if (edges.opposite[corner] > corner || !std::ranges::binary_search(crowded, edges.opposite[corner]))
            edges.non_manifold.push_back(corner);
    return edges;
}

} // namespace tbn
