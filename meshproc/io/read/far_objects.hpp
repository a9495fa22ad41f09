#pragma once
// Survey and game-world models lie millions of units from the origin, where floats are half a unit apart. Such an
// object keeps its positions relative to a point of its own, and that point in double precision.

#include "meshproc/mesh.hpp"

namespace tbn {

/// Whether these corners, once placed, lie so far out that floats would visibly bend their faces.
bool is_far(std::span<const vec3> positions, std::span<const Index> corners, const dmat4& transform = dmat4(1));

/// Sets the positions of `corners` to their `exact` ones, measured from a point near them. Returns the transform that
/// puts them back.
dmat4 measure_from_nearby(std::span<vec3> positions, std::span<const Index> corners, std::span<const dvec3> exact);

/// The position indices of an object's corners.
inline std::span<const Index> corners_of(const Mesh& mesh, const Object& object) {
    return std::span(mesh.positions.index).subspan(3 * object.first_face, 3 * object.face_count);
}

} // namespace tbn
