#pragma once
// Frames are computed in an object's own space and then placed, as engines do.

#include "meshproc/frame.hpp"
#include "meshproc/mesh.hpp"

namespace tbn {

/// An object's matrix, with what follows from it.
struct Placement {
    dmat4 matrix{1};
    mat3 tangent_matrix{1}; ///< The linear part, scaled to about unit size.
    mat3 normal_matrix{1};  ///< Its inverse transpose, scaled likewise.
    bool mirrors = false;   ///< Then signs flip, and so must the winding.

    bool operator==(const Placement&) const = default;
};

Placement make_placement(const dmat4& matrix);

/// The same placement, in a world whose origin is moved to `origin`.
inline Placement relative_to(Placement placement, dvec3 origin) {
    placement.matrix[3] -= glm::dvec4(origin, 0);
    return placement;
}

/// One for each object, as the file placed it.
std::vector<Placement> placements_of(const Mesh& mesh);

inline dvec3 place_exactly(const Placement& placement, vec3 position) {
    return dvec3(placement.matrix * glm::dvec4(position, 1));
}

inline vec3 place(const Placement& placement, vec3 position) {
    return place_exactly(placement, position);
}

/// Still unit and finite, even under a matrix that flattens the object. The identity changes no bit.
Frame place(const Placement& placement, const Frame& frame);

struct Extent {
    Box<double> bounds;
    double area = 0;
};

/// Of a run of faces, as placed.
Extent measure_faces(const Mesh& mesh, Index first_face, Index face_count, const Placement& placement);

/// Of the whole mesh, as placed.
Extent measure(const Mesh& mesh, std::span<const Placement> placements);

} // namespace tbn
