#include "meshproc/compare.hpp"

#include "meshproc/parallel.hpp"

#include <map>
#include <numeric>

namespace tbn {
namespace {

constexpr Index sample_count = 1 << 18;

/// Barycentric weights of the nearest place in the face's plane.
vec3 weights_of(vec3 point, const std::array<vec3, 3>& corners) {
    const dvec3 edge1 = corners[1] - corners[0];
    const dvec3 edge2 = corners[2] - corners[0];
    const dvec3 offset = point - corners[0];
    const dvec3 along = cross(edge1, edge2);
    const double squared = dot(along, along);
    if (squared == 0)
        return {1, 0, 0};
    const vec2 at(dvec2(dot(cross(offset, edge2), along), dot(cross(edge1, offset), along)) / squared);
    return {1 - at.x - at.y, at.x, at.y};
}

float angle_at(const ShadedMesh& a, const Texture& map_a, const ShadedMesh& b, const Texture& map_b, Index face,
               vec3 weights, const Placement& placement) {
    const ShadedFace in_a = shaded_face(a.mesh, a.frames, face, placement);
    const vec3 normal_a = shaded_normal(in_a, weights, map_a, a.decoding);
    ShadedFace in_b = shaded_face(b.mesh, b.frames, face, placement);
    if (in_b.positions != in_a.positions) { // A quad that is cut the other way: the place is in one of its halves.
        const vec3 point = interpolate(in_a.positions, weights);
        const Index other = other_half_of_quad(a.mesh, face);
        const ShadedFace other_half = shaded_face(b.mesh, b.frames, other, placement);
        const vec3 other_weights = weights_of(point, other_half.positions);
        weights = weights_of(point, in_b.positions);
        if (std::min({other_weights.x, other_weights.y, other_weights.z}) >
            std::min({weights.x, weights.y, weights.z})) {
            in_b = other_half;
            weights = other_weights;
        }
    }
    return degrees_between(normal_a, shaded_normal(in_b, weights, map_b, b.decoding));
}

} // namespace

Difference measure_difference(const ShadedMesh& a, const ShadedMesh& b, std::span<const Placement> placements,
                              const Task& task) {
    const Mesh& mesh = a.mesh;
    Array<double> area_up_to(mesh.face_count());
    for_blocks(mesh.face_count(), task, [&](Index begin, Index end) {
        each_face(mesh, begin, end, [&](Index face, Index object) {
            area_up_to[face] = measure_faces(mesh, face, 1, placements[object]).area;
        });
    });
    std::partial_sum(area_up_to.begin(), area_up_to.end(), area_up_to.begin());
    if (area_up_to.empty() || area_up_to.back() <= 0)
        return {};

    Array<Index> faces(sample_count);
    for_each_index(sample_count, task, [&](Index i) {
        const double area = area_up_to.back() * (i + 0.5) / sample_count;
        faces[i] = static_cast<Index>(std::ranges::lower_bound(area_up_to, area) - area_up_to.begin());
    });
    // One pair of images at a time, since they may not all fit in memory.
    std::map<std::pair<const void*, const void*>, std::map<Index, std::vector<Index>>> by_images;
    for (Index i = 0; i < sample_count; ++i) {
        const Index material = mesh.materials[faces[i]];
        by_images[{a.normal_maps[material].identity(), b.normal_maps[material].identity()}][material].push_back(i);
    }
    Array<float> angles(sample_count);
    for (const auto& [images, by_material] : by_images) {
        Texture map_a = a.normal_maps[by_material.begin()->first].in_full(task);
        Texture map_b = images.first == images.second ? map_a : b.normal_maps[by_material.begin()->first].in_full(task);
        for (const auto& [material, its_samples] : by_material) {
            map_a.binding = a.normal_maps[material].binding;
            map_b.binding = b.normal_maps[material].binding;
            const std::span samples = its_samples;
            for_each_index(count_of(samples), task, [&](Index n) {
                const Index i = samples[n];
                const Placement& placement = placements[object_of_face(mesh, faces[i])];
                angles[i] = angle_at(a, map_a, b, map_b, faces[i], spread_weights(i),
                                     relative_to(placement, placement.matrix[3]));
            });
        }
    }
    const double mean = std::accumulate(angles.begin(), angles.end(), 0.0) / sample_count;
    const auto p99 = angles.begin() + sample_count / 100 * 99;
    std::nth_element(angles.begin(), p99, angles.end());
    return {static_cast<float>(mean), *p99, *std::max_element(p99, angles.end())};
}

} // namespace tbn
