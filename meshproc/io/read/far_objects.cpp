#include "meshproc/io/read/far_objects.hpp"

namespace tbn {

bool is_far(std::span<const vec3> positions, std::span<const Index> corners, const dmat4& transform) {
    constexpr std::size_t most_samples = 63;
    constexpr double far_edges = 8000; // This many edge lengths out, rounding turns a normal by 0.05 degrees.
    const auto at = [&](std::size_t corner) { return dvec3(transform * glm::dvec4(positions[corners[corner]], 1)); };
    const std::size_t count = std::min(corners.size() / 3, most_samples);
    std::array<double, most_samples> edges{};
    Box<double> box;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t corner = corners.size() / 3 * i / count * 3;
        box.add(at(corner));
        edges[i] = glm::distance(at(corner), at(corner + 1));
    }
    if (count == 0 || !std::all_of(edges.begin(), edges.end(), [](double edge) { return std::isfinite(edge); }))
        return false;
    std::nth_element(edges.begin(), edges.begin() + count / 2, edges.begin() + count);
    const double distance = glm::length(box.center());
    return distance > far_edges * edges[count / 2] && distance > far_radii * box.radius();
}

dmat4 measure_from_nearby(std::span<vec3> positions, std::span<const Index> corners, std::span<const dvec3> exact) {
    Box<double> box;
    for (const Index position : corners)
        box.add(exact[position]);
    const dvec3 origin = local_origin(box);
    for (const Index position : corners)
        positions[position] = exact[position] - origin;
    dmat4 transform(1);
    transform[3] = {origin, 1};
    return transform;
}

} // namespace tbn
