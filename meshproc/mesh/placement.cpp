#include "meshproc/placement.hpp"

#include "meshproc/parallel.hpp"

namespace tbn {
namespace {

mat3 near_unit_size(const glm::dmat3& matrix) {
    const double size = std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
    return size > 0 ? mat3(matrix / size) : mat3(1);
}

void add_face(Extent& extent, const Mesh& mesh, Index face, const Placement& placement) {
    std::array<dvec3, 3> corners{};
    for (Index k = 0; k < 3; ++k)
        extent.bounds.add(corners[k] = place_exactly(placement, mesh.positions[3 * face + k]));
    extent.area += glm::length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
}

} // namespace

Placement make_placement(const dmat4& matrix) {
    const glm::dmat3 linear(matrix);
    const bool mirrors = glm::determinant(linear) < 0;
    // Cofactors are the inverse transpose times the determinant, and exist for a flattening matrix too.
    const glm::dmat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
    return {matrix, near_unit_size(linear), near_unit_size(mirrors ? -cofactors : cofactors), mirrors};
}

std::vector<Placement> placements_of(const Mesh& mesh) {
    std::vector<Placement> placements;
    placements.reserve(mesh.objects.size());
    for (const Object& object : mesh.objects)
        placements.push_back(make_placement(object.transform));
    return placements;
}

Frame place(const Placement& placement, const Frame& frame) {
    if (placement.tangent_matrix == mat3(1))
        return frame;
    Frame placed = frame;
    placed.sign = static_cast<std::int8_t>(placement.mirrors ? -frame.sign : frame.sign);
    placed.normal = unit_or_zero(placement.normal_matrix * frame.normal);
    placed.tangent = unit_or_zero(placement.tangent_matrix * frame.tangent);
    placed.bitangent = unit_or_zero(placement.tangent_matrix * frame.bitangent);
    if (placed.normal == vec3(0))
        placed.normal = frame.normal;
    if (placed.tangent == vec3(0))
        placed.tangent = any_perpendicular(placed.normal);
    if (placed.bitangent == vec3(0))
        placed.bitangent = cross(placed.normal, placed.tangent) * static_cast<float>(placed.sign);
    return placed;
}

Extent measure_faces(const Mesh& mesh, Index first_face, Index face_count, const Placement& placement) {
    Extent extent;
    for (Index face = first_face; face < first_face + face_count; ++face)
        add_face(extent, mesh, face, placement);
    return extent;
}

Extent measure(const Mesh& mesh, std::span<const Placement> placements) {
    const auto measure_block = [&](Index begin, Index end) {
        Extent extent;
        each_face(mesh, begin, end,
                  [&](Index face, Index object) { add_face(extent, mesh, face, placements[object]); });
        return extent;
    };
    Extent whole;
    for (const Extent& block : map_blocks(mesh.face_count(), {}, measure_block)) {
        whole.bounds.add(block.bounds);
        whole.area += block.area;
    }
    return whole;
}

} // namespace tbn
