#include "meshproc/weld.hpp"
#include "meshproc/frames/trace_splits.hpp"

#include <cassert>

namespace tbn {
namespace {

using Order = std::strong_ordering;

Order compare_frames(const Frames& frames, Index a, Index b) {
    if (frames.index[a] == frames.index[b])
        return Order::equal;
    const auto key = [](const Frame& frame) {
        return std::tuple(bits_of(frame.normal), bits_of(frame.tangent), bits_of(frame.bitangent), frame.sign);
    };
    return key(frames[a]) <=> key(frames[b]);
}

Order compare_influences(const Mesh& mesh, Index a, Index b) {
    if (mesh.skin.empty() || mesh.positions.index[a] == mesh.positions.index[b])
        return Order::equal;
    const std::span<const Influence> left = mesh.skin.of(mesh.positions.index[a]);
    const std::span<const Influence> right = mesh.skin.of(mesh.positions.index[b]);
    const auto key = [](Influence influence) { return std::bit_cast<std::uint64_t>(influence); };
    return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(), right.end(),
                                                  [&](Influence x, Influence y) { return key(x) <=> key(y); });
}

/// Frames that were computed apart and came out equal need no second vertex. So welding goes by their values, and only
/// the reason by what was recorded when they were split.
FirstDifference differ(const Mesh& mesh, const Frames& frames, Index a, Index b, bool wants_reason) {
    const Order by_frame = compare_frames(frames, a, b);
    const FirstDifference of_frames = wants_reason && !std::is_eq(by_frame)
                                          ? split_between(frames.values, frames.index[a], frames.index[b])
                                          : FirstDifference{Split::position, by_frame};
    return first_of(
        Split::material, [&] { return mesh.materials[face_of(a)] <=> mesh.materials[face_of(b)]; }, Split::smoothing,
        [&] { return std::is_eq(by_frame) ? by_frame : bits_of(frames[a].normal) <=> bits_of(frames[b].normal); },
        Split::uv_seam, [&] { return compare_corners(mesh.uvs, a, b); }, of_frames.reason,
        [&] { return of_frames.order; }, Split::second_uv_set,
        [&] {
            Order order = Order::equal;
            for (const Attribute<vec2>& set : mesh.extra_uvs)
                order = std::is_eq(order) ? compare_corners(set, a, b) : order;
            return order;
        },
        Split::colors, [&] { return compare_corners(mesh.colors, a, b); }, Split::weights,
        [&] { return compare_influences(mesh, a, b); });
}

} // namespace

Vertices weld(const Mesh& mesh, const Topology& topology, const Frames& frames, const Task& task) {
    assert(frames.index.size() == mesh.corner_count());
    const auto grouper = [&, first = Array<Index>(), branches = Array<Branch>()](Index begin, Index end,
                                                                                 Groups<Vertex>& groups) mutable {
        each_star(topology, begin, end, groups, [&](std::span<const Index> star, Index* vertex_of) {
            classify(count_of(star), first,
                     [&](Index a, Index b) { return differ(mesh, frames, star[a], star[b], false).order; });
            const std::size_t first_vertex = groups.values.size();
            for (Index i = 0; i < count_of(star); ++i) {
                vertex_of[i] = first[i] == i ? count_of(groups.values) : vertex_of[first[i]];
                if (first[i] == i)
                    groups.values.push_back({star[i], Split::position});
            }
            const std::span vertices = std::span(groups.values).subspan(first_vertex);
            trace_splits(count_of(vertices), branches, [&](Index a, Index b) {
                return differ(mesh, frames, vertices[a].corner, vertices[b].corner, true);
            });
            for (Index i = 1; i < count_of(vertices); ++i)
                vertices[i].reason = branches[i].reason;
        });
    };
    return group_stars<Vertex>(topology, frames.values.size(), task, grouper);
}

Ledger ledger_of(const Vertices& vertices) {
    Ledger ledger{};
    for (const Vertex& vertex : vertices.values)
        ++ledger[static_cast<std::size_t>(vertex.reason)];
    return ledger;
}

} // namespace tbn
