#include "meshproc/compare.hpp"

#include "meshproc/parallel.hpp"
#include "meshproc/recut.hpp"

#include <map>
#include <numeric>

namespace tbn {
namespace {

constexpr Index sample_count = 1 << 18;

vec3 normal_at(const ShadedMesh& shaded, const Texture& map, SurfacePoint point, const Placement& placement) {
    return shaded_normal(shaded_face(shaded.mesh, shaded.frames, point.face, placement), point.weights, map,
                         shaded.decoding);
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
    const PointFinder on_b(a.mesh, b.mesh);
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
                const Placement nearby = relative_to(placement, placement.matrix[3]);
                const SurfacePoint point{faces[i], spread_weights(i)};
                angles[i] =
                    degrees_between(normal_at(a, map_a, point, nearby), normal_at(b, map_b, on_b(point), nearby));
            });
        }
    }
    SurfacePoint worst{};
    double worst_score = -1;
    for (Index first = 0, end = 0; first < sample_count; first = end) {
        constexpr double doubt = 8; // Samples of no difference added to each face, so that a speck does not win.
        while (end < sample_count && faces[end] == faces[first])
            ++end;
        const std::span own = std::span(angles).subspan(first, end - first);
        if (const double score = std::accumulate(own.begin(), own.end(), 0.0) / (double(own.size()) + doubt);
            score > worst_score) {
            worst_score = score;
            worst = {faces[first], spread_weights(first + Index(std::ranges::max_element(own) - own.begin()))};
        }
    }
    const double mean = std::accumulate(angles.begin(), angles.end(), 0.0) / sample_count;
    const auto p99 = angles.begin() + sample_count / 100 * 99;
    std::nth_element(angles.begin(), p99, angles.end());
    return {static_cast<float>(mean), *p99, *std::max_element(p99, angles.end()), worst};
}

} // namespace tbn
