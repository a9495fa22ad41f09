#pragma once
// Triangles in texture space, row by row.

#include "meshproc/model.hpp"
#include "meshproc/task.hpp"

#include <functional>

namespace tbn {

using Triangle2 = std::array<dvec2, 3>;

inline Triangle2 uv_triangle(const Attribute<vec2>& uvs, Index face) {
    const auto [a, b, c] = on_face(uvs, face);
    return {a, b, c};
}

/// Its lowest and highest y.
inline dvec2 y_range(const Triangle2& triangle) {
    const auto [low, high] = std::minmax({triangle[0].y, triangle[1].y, triangle[2].y});
    return {low, high};
}

/// From which x to which the triangle covers the line at `y`; the first is the greater if it does not. Two triangles
/// that share an edge get exactly the same x for it.
dvec2 span_at(const Triangle2& triangle, double y);

/// Barycentric weights of a point, which may lie outside.
inline vec3 weights_at(const Triangle2& triangle, dvec2 point) {
    const auto area = [](dvec2 a, dvec2 b) { return a.x * b.y - a.y * b.x; };
    const dvec2 edge1 = triangle[1] - triangle[0];
    const dvec2 edge2 = triangle[2] - triangle[0];
    const dvec2 offset = point - triangle[0];
    const double whole = area(edge1, edge2);
    const vec2 at = whole != 0 ? vec2(dvec2(area(offset, edge2), area(edge1, offset)) / whole) : vec2(0);
    return {1 - at.x - at.y, at.x, at.y};
}

/// The texels that one image's faces use.
struct TexelLayout {
    struct Face {
        Index face;
        Wrap wrap_u;
        Wrap wrap_v;
    };
    const Attribute<vec2>& uvs;
    std::vector<Face> faces;
    ivec2 size;
};

/// Told that `face` covers the centre of `texel`, at `uv`. Returns whether it wants to hear of that texel again.
using TexelVisit = std::function<bool(Index face, ivec2 texel, dvec2 uv)>;

/// Visits texels in parallel, each from one thread and in order of face. However many faces overlap, a texel is visited
/// only a few times. Returns whether that limit was reached anywhere.
bool rasterize(const TexelLayout& layout, const Task& task, const TexelVisit& visit);

/// Visits the texels under a face's three edges.
void trace_outline(const TexelLayout& layout, const TexelLayout::Face& face, const std::function<void(ivec2)>& visit);

/// Grows the texels that are marked 1 in `covered` by `rings`, around the image's edges too if it repeats.
/// `fill(texel, neighbours)` is called once for each new texel, as an index into the image, with its covered
/// neighbours.
using TexelFill = std::function<void(Index texel, std::span<const Index> neighbours)>;
void grow_texels(Array<std::uint8_t>& covered, const TexelLayout& layout, int rings, const Task& task,
                 const TexelFill& fill);

} // namespace tbn
