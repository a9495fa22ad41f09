#include "meshproc/weld.hpp"

#include "meshproc/mesh/stars.hpp"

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

class Welder {
public:
    Welder(const Mesh& mesh, const Topology& topology, const Frames& frames, const TangentOptions& options)
        : mesh_(mesh), topology_(topology), frames_(frames), options_(options) {}

    void operator()(Index begin, Index end, Groups<Vertex>& groups) {
        each_star(topology_, begin, end, groups, [&](std::span<const Index> star, Index* vertex_of) {
            classify(count_of(star), first_, [&](Index a, Index b) { return compare(star[a], star[b]); });
            const std::size_t first_vertex = groups.values.size();
            for (Index i = 0; i < count_of(star); ++i) {
                vertex_of[i] = first_[i] == i ? count_of(groups.values) : vertex_of[first_[i]];
                if (first_[i] == i)
                    groups.values.push_back({star[i], i == 0 ? Split::position : Split::other});
            }
            charge(std::span(groups.values).subspan(first_vertex));
        });
    }

private:
    Order compare(Index a, Index b) const {
        Order order = mesh_.materials[face_of(a)] <=> mesh_.materials[face_of(b)];
        order = std::is_eq(order) ? compare_frames(frames_, a, b) : order;
        order = std::is_eq(order) ? compare_corners(mesh_.uvs, a, b) : order;
        order = std::is_eq(order) ? compare_corners(mesh_.colors, a, b) : order;
        for (const Attribute<vec2>& set : mesh_.extra_uvs)
            order = std::is_eq(order) ? compare_corners(set, a, b) : order;
        return std::is_eq(order) ? compare_influences(mesh_, a, b) : order;
    }

    /// Splits the point's vertices by one reason after another. Each is charged to the one that first sets it apart.
    void charge(std::span<Vertex> vertices) {
        Index uncharged = count_of(vertices) - 1;
        if (uncharged == 0)
            return;
        first_.assign(vertices.size(), 0);
        const auto split_by = [&](Split reason, auto&& order) {
            if (uncharged == 0)
                return;
            std::swap(before_, first_);
            classify(count_of(vertices), first_, [&](Index a, Index b) {
                return before_[a] != before_[b] ? before_[a] <=> before_[b]
                                                : order(vertices[a].corner, vertices[b].corner);
            });
            for (Index i = 0; i < count_of(vertices); ++i) {
                if (first_[i] != i || before_[i] == i)
                    continue;
                const Frame& parted_from = frames_[vertices[before_[i]].corner];
                vertices[i].reason =
                    reason == Split::other ? rule_between(parted_from, frames_[vertices[i].corner], options_) : reason;
                --uncharged;
            }
        };
        const auto mirrored = [&](Index corner) { return options_.split_mirror && frames_[corner].mirrored; };
        split_by(Split::material,
                 [&](Index a, Index b) { return mesh_.materials[face_of(a)] <=> mesh_.materials[face_of(b)]; });
        split_by(Split::smoothing,
                 [&](Index a, Index b) { return bits_of(frames_[a].normal) <=> bits_of(frames_[b].normal); });
        split_by(Split::uv_seam, [&](Index a, Index b) { return compare_corners(mesh_.uvs, a, b); });
        split_by(Split::mirror, [&](Index a, Index b) { return mirrored(a) <=> mirrored(b); });
        split_by(Split::other, [&](Index a, Index b) { return compare_frames(frames_, a, b); });
    }

    const Mesh& mesh_;
    const Topology& topology_;
    const Frames& frames_;
    TangentOptions options_;
    Array<Index> first_, before_;
};

} // namespace

std::span<const std::string_view> names_of(Split) {
    static constexpr std::array<std::string_view, split_count> names{"positions", "material", "smoothing", "uv_seam",
                                                                     "mirror",    "rotation", "fan",       "other"};
    return names;
}

Vertices weld(const Mesh& mesh, const Topology& topology, const Frames& frames, const TangentOptions& options,
              const Task& task) {
    return group_stars<Vertex>(topology, frames.values.size(), task, Welder(mesh, topology, frames, options));
}

Ledger ledger_of(const Vertices& vertices) {
    Ledger ledger{};
    for (const Vertex& vertex : vertices.values)
        ++ledger[static_cast<std::size_t>(vertex.reason)];
    return ledger;
}

Split rule_between(const Frame& a, const Frame& b, const TangentOptions& options) {
    if (options.split_mirror && a.mirrored != b.mirrored)
        return Split::mirror;
    if (options.stored || a.made_up || b.made_up)
        return Split::other;
    const bool turned = degrees_between(a.tangent + a.bitangent, b.tangent + b.bitangent) >= options.rotation_angle;
    if (options.split_rotation && (a.fan == b.fan || turned))
        return Split::rotation;
    return options.split_fans ? Split::fan : Split::other;
}

} // namespace tbn
