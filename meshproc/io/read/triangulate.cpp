#include "meshproc/io/triangulate.hpp"

#include <algorithm>
#include <deque>

namespace tbn {
namespace {

using Triangle = std::array<Index, 3>;

/// The sine below which a corner counts as straight. Rounding bends straight corners by about this much.
constexpr double straight = 2e-6;

double cross(dvec2 a, dvec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// 1 for a convex corner at b, -1 for a reflex one, 0 for a straight one.
int turn(dvec2 a, dvec2 b, dvec2 c) {
    const double area = cross(b - a, c - b);
    if (area * area <= straight * straight * dot(b - a, b - a) * dot(c - b, c - b))
        return 0;
    return area > 0 ? 1 : -1;
}

/// The polygon as seen along the axis nearest to its normal, running counter-clockwise.
template <class Point>
void flatten(std::span<const Point> positions, std::span<const Index> polygon, std::vector<dvec2>& points) {
    const auto offset = [&](std::size_t i) { return dvec3(positions[polygon[i]]) - dvec3(positions[polygon[0]]); };
    dvec3 normal(0);
    for (std::size_t i = 2; i < polygon.size(); ++i)
        normal += glm::cross(offset(i - 1), offset(i));
    const dvec3 size = abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const bool has_area = size[axis] > 0 && std::isfinite(size.x + size.y + size.z);
    const int across = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
    points.resize(polygon.size());
    for (std::size_t i = 0; i < polygon.size(); ++i)
        points[i] = has_area ? dvec2(offset(i)[across], offset(i)[3 - axis - across]) : dvec2(0);
}

/// Clips ears. Only corners that are not convex can lie in one, and a k-d tree of those keeps the search short.
class EarClipper {
public:
    explicit EarClipper(std::span<const dvec2> points)
        : points_(points), links_(points.size()), left_(count_of(points)), steps_left_(1000L * left_) {
        for (Index i = 0; i < left_; ++i)
            links_[i] = {.previous = (i + left_ - 1) % left_, .next = (i + 1) % left_};
        for (Index i = 0; i < left_; ++i)
            if (turn_at(i) <= 0)
                tree_.push_back({.corner = i});
        build(tree_);
    }

    void clip_all(std::vector<Triangle>& triangles) {
        // One round finishes a sound polygon. The rest are for outlines that touch or cross themselves.
        for (int round = 0; round < 4 && left_ > 3; ++round) {
            for (Index i = 0, corner = links_[alive_].next; i < left_; ++i, corner = links_[corner].next)
                enqueue(corner);
            for (; !queue_.empty() && left_ > 3 && steps_left_ > 0; queue_.pop_front()) {
                const auto [corner, ticket] = queue_.front();
                if (ticket == links_[corner].ticket && is_ear(corner, round > 0))
                    clip(corner, triangles);
            }
        }
        while (left_ >= 3)
            clip(links_[alive_].next, triangles);
    }

private:
    struct Link {
        Index previous;
        Index next;
        Index ticket = 0; ///< Of its newest place in the queue; `no_index` once it is clipped.
    };
    /// The middle node of a range holds the bounds of the whole range.
    struct Node {
        Index corner;
        dvec2 low{0};
        dvec2 high{0};
    };

    int turn_at(Index i) const { return turn(points_[links_[i].previous], points_[i], points_[links_[i].next]); }
    void enqueue(Index corner) { queue_.emplace_back(corner, ++links_[corner].ticket); }

    void build(std::span<Node> nodes) {
        if (nodes.empty())
            return;
        dvec2 low = points_[nodes[0].corner];
        dvec2 high = low;
        for (const Node& node : nodes) {
            low = min(low, points_[node.corner]);
            high = max(high, points_[node.corner]);
        }
        const int axis = high.x - low.x > high.y - low.y ? 0 : 1;
        const std::size_t middle = nodes.size() / 2;
        std::ranges::nth_element(nodes, nodes.begin() + std::ssize(nodes) / 2, {},
                                 [&](const Node& node) { return points_[node.corner][axis]; });
        nodes[middle].low = low;
        nodes[middle].high = high;
        build(nodes.first(middle));
        build(nodes.subspan(middle + 1));
    }

    static bool touches(const std::array<dvec2, 3>& ear, dvec2 low, dvec2 high) {
        for (Index k = 0; k < 3; ++k) {
            const dvec2 edge = ear[next_corner(k)] - ear[k];
            const dvec2 innermost(edge.y > 0 ? low.x : high.x, edge.x > 0 ? high.y : low.y);
            // A corner that rounding has put just beyond the new diagonal would be left with a sliver.
            const double margin = k == 2 ? straight * std::min(dot(edge, edge), cross(ear[1] - ear[0], -edge)) : 0;
            if (cross(edge, innermost - ear[k]) < -margin)
                return false;
        }
        return true;
    }

    bool is_blocked(const std::array<dvec2, 3>& ear, std::span<const Node> nodes) {
        if (nodes.empty())
            return false;
        --steps_left_;
        const std::size_t middle = nodes.size() / 2;
        const auto& [corner, low, high] = nodes[middle];
        const dvec2 ear_low = min(ear[0], min(ear[1], ear[2]));
        const dvec2 ear_high = max(ear[0], max(ear[1], ear[2]));
        if (low.x > ear_high.x || low.y > ear_high.y || high.x < ear_low.x || high.y < ear_low.y ||
            !touches(ear, low, high))
            return false;
        const dvec2 point = points_[corner];
        if (links_[corner].ticket != no_index && std::ranges::find(ear, point) == ear.end() &&
            touches(ear, point, point))
            return true;
        return is_blocked(ear, nodes.first(middle)) || is_blocked(ear, nodes.subspan(middle + 1));
    }

    bool is_ear(Index corner, bool accept_straight) {
        const std::array ear{points_[links_[corner].previous], points_[corner], points_[links_[corner].next]};
        const int way = turn_at(corner);
        // A repeated corner, or the tip of a spike with no width, can only ever give a triangle with no area.
        if (way == 0)
            return accept_straight || dot(ear[1] - ear[0], ear[2] - ear[1]) <= 0;
        return way > 0 && !is_blocked(ear, tree_);
    }

    void clip(Index corner, std::vector<Triangle>& triangles) {
        Link& link = links_[corner];
        triangles.push_back({link.previous, corner, link.next});
        links_[link.previous].next = link.next;
        links_[link.next].previous = link.previous;
        link.ticket = no_index;
        alive_ = link.previous;
        --left_;
        // Its neighbours go to the back of the queue, which keeps ears small.
        enqueue(link.previous);
        enqueue(link.next);
    }

    std::span<const dvec2> points_;
    std::vector<Link> links_;
    std::vector<Node> tree_;
    std::deque<std::pair<Index, Index>> queue_;
    Index left_;
    Index alive_ = 0;
    std::int64_t steps_left_; ///< Bounds the time spent on a tangle, which no cut could get right.
};

/// Returns whether the polygon is convex.
bool cut_polygon(std::span<const dvec2> points, std::vector<Triangle>& triangles) {
    const Index size = count_of(points);
    bool convex = true;
    for (Index before = size - 2, at = size - 1, after = 0; after < size && convex; before = at, at = after++)
        convex = turn(points[before], points[at], points[after]) > 0;
    triangles.clear();
    if (convex)
        for (Index i = 2; i < size; ++i)
            triangles.push_back({0, i - 1, i});
    else
        EarClipper(points).clip_all(triangles);
    return convex;
}

template <class Point>
Triangulation cut_polygons(std::span<const Point> positions, std::span<const Index> indices,
                           std::span<const Index> sizes) {
    std::size_t count = 0;
    for (const Index size : sizes)
        count += std::max(size, 2U) - 2;
    Triangulation cut{Array<Index>(3 * count), Array<std::uint8_t>(count)};
    std::vector<dvec2> points;
    std::vector<Triangle> triangles;
    Index first = 0;
    Index face = 0;
    const auto add = [&](const Triangle& triangle, Index size) {
        std::uint8_t flags = 0;
        for (Index k = 0; k < 3; ++k) {
            cut.corners[3 * face + k] = first + triangle[k];
            if (triangle[next_corner(k)] != (triangle[k] + 1 == size ? 0 : triangle[k] + 1))
                flags |= face_flag::hidden_edge(k);
        }
        cut.face_flags[face++] = flags;
    };
    for (const Index size : sizes) {
        if (size == 3) {
            add({0, 1, 2}, size);
        } else if (size > 3) {
            flatten(positions, indices.subspan(first, size), points);
            const bool convex = cut_polygon(points, triangles);
            for (const Triangle& triangle : triangles)
                add(triangle, size);
            if (convex && size == 4)
                cut.face_flags[face - 2] |= face_flag::starts_quad;
        }
        first += size;
    }
    return cut;
}

} // namespace

Triangulation triangulate(std::span<const vec3> positions, std::span<const Index> indices,
                          std::span<const Index> sizes) {
    return cut_polygons(positions, indices, sizes);
}

Triangulation triangulate(std::span<const dvec3> positions, std::span<const Index> indices,
                          std::span<const Index> sizes) {
    return cut_polygons(positions, indices, sizes);
}

} // namespace tbn
