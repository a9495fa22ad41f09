#include "meshproc/mesh.hpp"

#include <algorithm>

namespace tbn {

Index object_of_face(const Mesh& mesh, Index face) {
    const auto after = std::ranges::upper_bound(mesh.objects, face, {}, &Object::first_face);
    return static_cast<Index>(after - mesh.objects.begin()) - 1;
}

} // namespace tbn
