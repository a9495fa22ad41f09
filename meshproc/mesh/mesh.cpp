#include "meshproc/mesh.hpp"

#include <algorithm>

namespace tbn {

Index object_of_face(const Mesh& mesh, Index face) {
    const auto after = std::ranges::upper_bound(mesh.objects, face, {}, &Object::first_face);
    return static_cast<Index>(after - mesh.objects.begin()) - 1;
}

vec3 face_tangent(const Mesh& mesh, Index face, const Attribute<vec2>& uvs) {
    const auto [a, b, c] = on_face(mesh.positions, face);
    const auto [p, q, r] = on_face(uvs, face);
    const dvec2 step1 = q - p, step2 = r - p;
    const dvec3 along = (dvec3(b) - dvec3(a)) * step2.y - (dvec3(c) - dvec3(a)) * step1.y;
    const double length = glm::length(along) * glm::sign(step1.x * step2.y - step2.x * step1.y);
    return length != 0 ? vec3(along / length) : vec3(0);
}

} // namespace tbn
