#pragma once

#include "meshproc/mesh.hpp"

namespace tbn {

struct Triangulation {
    Array<Index> corners;           ///< Three for each triangle, as places in the polygons' list of corners.
    Array<std::uint8_t> face_flags; ///< As in `Mesh`.
};

/// Cuts each polygon of n corners into n - 2 triangles of the same winding, and skips those with fewer than three.
/// Concave polygons, and holes joined to the border by a doubled edge, are cut inside their outline, anywhere in space.
/// A convex polygon becomes a fan from its first corner.
///
/// `indices` name `positions`, one for each corner, and `sizes` cut them into polygons.
Triangulation triangulate(std::span<const vec3> positions, std::span<const Index> indices,
                          std::span<const Index> sizes);
Triangulation triangulate(std::span<const dvec3> positions, std::span<const Index> indices,
                          std::span<const Index> sizes);

} // namespace tbn
