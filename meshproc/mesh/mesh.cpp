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

std::optional<std::string> validate(const Mesh& mesh) {
    const Index faces = mesh.face_count();
    bool fits = mesh.corner_count() % 3 == 0 && mesh.positions.complete();
    each_attribute(mesh, [&](const auto& attribute) {
        fits &=
            (attribute.empty() || attribute.index.size() == mesh.corner_count()) &&
            std::ranges::all_of(attribute.index, [&](Index i) { return i == no_index || i < attribute.values.size(); });
    });
    if (!fits)
        return "an attribute has an index out of range, or not one for each corner";
    if (mesh.materials.size() != faces || mesh.smoothing.size() != faces || mesh.face_flags.size() != faces)
        return "an array of the faces has another length";
    if (!mesh.skin.empty() && (mesh.skin.first.size() != mesh.positions.values.size() + 1 ||
                               mesh.skin.first.back() != mesh.skin.influences.size()))
        return "the skin does not cover the positions";

    std::vector<const Object*> owner(mesh.positions.values.size());
    Index end = 0;
    for (const Object& object : mesh.objects) {
        if (object.first_face != end || object.face_count == 0 || object.face_count > faces - end)
            break;
        for (end += object.face_count;
             const Index position :
             std::span(mesh.positions.index).subspan(3 * object.first_face, 3 * object.face_count))
            if (const Object* before = std::exchange(owner[position], &object); before != nullptr && before != &object)
                return "two objects share a position";
    }
    if (end != faces || mesh.objects.back().first_face >= faces)
        return "the objects do not cover the faces in order";

    for (Index corner = 0; corner < mesh.corner_count(); ++corner) {
        if (!is_finite(mesh.positions[corner]) || !is_finite(mesh.uvs.value_or(corner, vec2(0))))
            return "a position or UV is not finite";
        if (mesh.uvs.has(corner) != mesh.uvs.has(next_corner(corner)))
            return "a face has UVs on only some corners";
        if (!(std::abs(glm::length(mesh.normals.value_or(corner, {0, 1, 0})) - 1) < 1e-4F))
            return "a normal is not of unit length";
    }
    return {};
}

} // namespace tbn
