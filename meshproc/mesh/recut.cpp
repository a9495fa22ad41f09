#include "meshproc/recut.hpp"

namespace tbn {
namespace {

bool prefers_second(const Mesh& mesh, Index face, Diagonal diagonal) {
    if (diagonal != Diagonal::shortest)
        return diagonal == Diagonal::second;
    const auto [a, b, c] = on_face(mesh.positions, face);
    const vec3 d = mesh.positions[3 * face + 5];
    // The margin keeps rounding from choosing for a rectangle.
    return glm::distance(dvec3(b), dvec3(d)) < 0.9999 * glm::distance(dvec3(a), dvec3(c));
}

} // namespace

std::optional<Mesh> recut(const Mesh& mesh, Diagonal diagonal) {
    std::optional<Mesh> result;
    for (Index face = 0; face < mesh.face_count(); ++face) {
        if ((mesh.face_flags[face] & face_flag::starts_quad) == 0 || !prefers_second(mesh, face, diagonal))
            continue;
        if (!result)
            result = mesh;
        each_attribute(*result, [&](auto& attribute) {
            if (attribute.empty())
                return;
            Index* corner = &attribute.index[3 * face];
            const std::array turned{corner[1], corner[2], corner[5], corner[1], corner[5], corner[0]};
            std::ranges::copy(turned, corner);
        });
        // The shared edge is again the last of the first face and the first of the second, so the flags still hold.
    }
    return result;
}

} // namespace tbn
