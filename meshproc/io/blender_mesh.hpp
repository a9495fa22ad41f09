#pragma once
// The operations of the blender-mesh crate. The fourth is `triangulate`.

#include "meshproc/io/triangulate.hpp"

namespace tbn {

/// Polygons with separately indexed attributes.
struct PolygonMesh {
    Attribute<vec3> positions{};
    Attribute<vec3> normals{};
    Attribute<vec2> uvs{};
    Array<Index> face_sizes{};
    Skin skin{};
};

/// Gives all attributes the same indices, with the fewest duplicates. The first combination of indices met on a
/// position keeps that position's number; each other one is appended, with a copy of the position's bone influences.
PolygonMesh combine_indices(const PolygonMesh& mesh);

/// The same mesh with every polygon cut into triangles.
Mesh triangulate(PolygonMesh polygons);

/// From Z up to Y up. Winding is kept.
inline vec3 y_up(vec3 v) {
    return {v.x, v.z, -v.y};
}

/// The custom property by which a mesh says that it is already Y up, as exported ones are.
inline constexpr const char* up_axis_property = "up_axis";

/// The `count` strongest influences by falling weight, ties in order, padded with bone 0 at weight 0. Not normalised.
std::vector<Influence> strongest_influences(std::span<const Influence> influences, Index count);

/// `strongest_influences` for every position.
Skin with_influences_per_vertex(const Skin& skin, Index count);

} // namespace tbn
