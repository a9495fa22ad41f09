#include "meshproc/thickness.hpp"

#include "meshproc/normals.hpp"
#include "meshproc/parallel.hpp"

namespace tbn {
namespace {

/// Ray 0 is `axis`. The rest spiral out to 30 degrees, denser near the middle, so that a slab's median stays within 2%
/// of its thickness.
vec3 spread(vec3 axis, int ray, int rays, Index seed) {
    if (ray == 0)
        return axis;
    constexpr double golden_turn = 0.3819660112501051;
    const float tilt = glm::radians(30.0F) * std::pow(static_cast<float>(ray) / static_cast<float>(rays - 1), 1.5F);
    const float turn = 2 * pi * static_cast<float>(glm::fract(golden_turn * ray + 0.7548776662466927 * seed));
    const vec3 side = any_perpendicular(axis);
    return axis * std::cos(tilt) + (side * std::cos(turn) + cross(axis, side) * std::sin(turn)) * std::sin(tilt);
}

/// Of two middle values, the one nearer the first: their mean could be half a miss.
float median(std::span<float> distances) {
    const float first = distances[0];
    std::ranges::sort(distances);
    const float low = distances[(distances.size() - 1) / 2];
    return first <= low ? low : distances[distances.size() / 2];
}

void cast_rays(const Mesh& mesh, const Topology& topology, const RayCaster& caster,
               std::span<const Placement> placements, int rays, Thickness& out, const Task& task) {
    // With no splits there is one normal for each point, in order.
    out.inward = corner_normals(mesh, topology, {.split = false}, task).values;
    out.measured.resize(topology.point_count());
    const auto cast_block = [&](Index begin, Index end) {
        std::vector<float> distances(static_cast<std::size_t>(rays));
        Index object = no_index;
        mat3 to_object(1);
        for (Index point = begin; point < end; ++point) {
            const Index corner = topology.first_corner(point);
            if (const Index owner = object_of_face(mesh, face_of(corner)); owner != object) {
                object = owner;
                to_object = mat3(glm::inverse(glm::dmat3(placements[object].matrix)));
            }
            const vec3 inward = out.inward[point] = -unit_or_zero(placements[object].normal_matrix * out.inward[point]);
            for (int ray = 0; ray < rays; ++ray) {
                const vec3 direction = to_object * spread(inward, ray, rays, point);
                const std::optional<Hit> hit =
                    caster.cast_from_point(object, point, {mesh.positions[corner], direction});
                distances[static_cast<std::size_t>(ray)] = hit ? hit->distance : Thickness::miss;
            }
            out.measured[point] = median(distances);
        }
    };
    for_blocks(topology.point_count(), task, cast_block, 1024);
}

/// Visits an inner neighbour twice and one along a border once.
template <class Visit>
void each_neighbour(const Mesh& mesh, const Topology& topology, Index point, Visit&& visit) {
    for (const Index corner : topology.star(point)) {
        visit(topology.point_of(mesh, next_corner(corner)));
        visit(topology.point_of(mesh, previous_corner(corner)));
    }
}

/// The mean of a point and its neighbours, leaving out misses; a miss if all are.
float local_mean(const Mesh& mesh, const Topology& topology, std::span<const float> values, Index point) {
    double sum = 0;
    Index count = 0;
    const auto add = [&](Index other) {
        sum += values[other] != Thickness::miss ? values[other] : 0;
        count += values[other] != Thickness::miss ? 1 : 0;
    };
    add(point);
    add(point);
    each_neighbour(mesh, topology, point, add);
    return count > 0 ? static_cast<float>(sum / count) : Thickness::miss;
}

/// Grows the known values into the misses, ring by ring.
void fill_misses(const Mesh& mesh, const Topology& topology, Array<float>& values, const Task& task) {
    std::vector<Index> ring = collect<Index>(count_of(values), task, [&](Index point, std::vector<Index>& out) {
        if (values[point] == Thickness::miss && local_mean(mesh, topology, values, point) != Thickness::miss)
            out.push_back(point);
    });
    std::vector<bool> queued(values.size(), false);
    std::vector<float> means;
    while (!ring.empty()) {
        task.check();
        means.clear();
        for (const Index point : ring)
            means.push_back(local_mean(mesh, topology, values, point));
        for (std::size_t i = 0; i < ring.size(); ++i)
            values[ring[i]] = means[i];
        std::vector<Index> next;
        for (const Index point : ring)
            each_neighbour(mesh, topology, point, [&](Index other) {
                if (values[other] == Thickness::miss && !queued[other]) {
                    queued[other] = true;
                    next.push_back(other);
                }
            });
        ring = std::move(next);
    }
}

/// At most a seventh of the surface gets half of the full glow, and nothing does that is thick for the model's size.
float choose_glow_depth(const Mesh& mesh, const Topology& topology, std::span<const Placement> placements,
                        std::span<const float> values) {
    constexpr double thin_share = 0.15;
    constexpr Index most_samples = 20'000;
    std::vector<std::pair<float, double>> areas; // By thickness.
    Box<double> bounds;
    double total = 0;
    for (Index face = 0; face < mesh.face_count(); face += mesh.face_count() / most_samples + 1) {
        const Extent extent = measure_faces(mesh, face, 1, placements[object_of_face(mesh, face)]);
        bounds.add(extent.bounds);
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner)
            if (const float value = values[topology.point_of(mesh, corner)]; value > 0)
                total += areas.emplace_back(value, extent.area).second;
    }
    std::ranges::sort(areas);
    double so_far = 0;
    for (const auto& [value, area] : areas)
        if ((so_far += area) >= thin_share * total)
            return std::min(0.8F * value, static_cast<float>(bounds.radius()) / 12);
    return 1;
}

} // namespace

float Thickness::thinness(Index point) const {
    if (value[point] <= 0)
        return 1;
    // A sphere cut into triangles varies by about a hundredth, which must not become full contrast.
    const bool even = thickest - thinnest <= 0.02F * thickest;
    return even ? 0.5F : (thickest - value[point]) / (thickest - thinnest);
}

Thickness bake_thickness(const Mesh& mesh, const Topology& topology, const RayCaster& caster,
                         std::span<const Placement> placements, const ThicknessOptions& options, const Task& task) {
    Thickness thickness;
    cast_rays(mesh, topology, caster, placements, std::max(options.rays, 1), thickness, task);
    thickness.misses = static_cast<std::size_t>(std::ranges::count(thickness.measured, Thickness::miss));
    Array<float>& values = thickness.value = thickness.measured;
    fill_misses(mesh, topology, values, task);
    Array<float> blurred(values.size());
    for (int pass = 0; pass < options.blur; ++pass) {
        for_each_index(count_of(values), task,
                       [&](Index point) { blurred[point] = local_mean(mesh, topology, values, point); });
        std::swap(values, blurred);
    }
    float thinnest = Thickness::miss;
    for (float& value : values) {
        thinnest = std::min(thinnest, value);
        value = value == Thickness::miss ? 0 : value;
        thickness.thickest = std::max(thickness.thickest, value);
    }
    thickness.thinnest = std::min(thinnest, thickness.thickest);
    thickness.glow_depth = choose_glow_depth(mesh, topology, placements, values);
    return thickness;
}

} // namespace tbn
