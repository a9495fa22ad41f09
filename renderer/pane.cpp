#include "renderer/pane.hpp"

#include "meshproc/parallel.hpp"

namespace tbn {

Arrangement arrange_objects(const Mesh& mesh, std::vector<Placement> placements, std::vector<bool> hidden) {
    Arrangement arrangement{{}, std::move(placements), std::move(hidden), {}, {}, {}};
    // Folds the shown corners of each block into a value.
    const auto fold = [&](auto start, auto&& add) {
        return map_blocks(mesh.face_count(), {}, [&](Index begin, Index end) {
            auto value = start;
            each_face(mesh, begin, end, [&](Index face, Index object) {
                if (arrangement.shows(face))
                    for (Index corner = 3 * face; corner < 3 * face + 3; ++corner)
                        add(value, corner, place_exactly(arrangement.placements[object], mesh.positions[corner]));
            });
            return value;
        });
    };
    Bounds uv_bounds{vec3(0), vec3(1, 1, 0)};
    Box<double> box;
    const auto grow = [&](std::pair<Box<double>, Bounds>& bounds, Index corner, dvec3 position) {
        bounds.first.add(position);
        bounds.second.add(vec3(mesh.uvs.value_or(corner, vec2(0)), 0));
    };
    for (const auto& [in_world, in_uv] : fold(std::pair<Box<double>, Bounds>{}, grow)) {
        box.add(in_world);
        uv_bounds.add(in_uv);
    }
    const vec3 uv_half = uv_bounds.max * 0.5F - uv_bounds.min * 0.5F;
    arrangement.uv_sphere = {uv_bounds.center(), std::max(uv_half.x, uv_half.y)};
    arrangement.origin = local_origin(box);
    for (Placement& placement : arrangement.placements)
        placement = relative_to(placement, arrangement.origin);
    arrangement.bounds =
        box.empty() ? Bounds{vec3(0), vec3(0)} : Bounds{box.min - arrangement.origin, box.max - arrangement.origin};

    const dvec3 center = arrangement.bounds.center();
    const auto reach = [&](double& squared, Index, vec3 position) {
        squared = std::max(squared, dot(dvec3(position) - center, dvec3(position) - center));
    };
    const double radius = std::sqrt(std::ranges::max(fold(0.0, reach)));
    arrangement.sphere = {center, radius > 0 ? static_cast<float>(radius) : 1};
    return arrangement;
}

const Texture& Pane::map(Slot slot, Index material) const {
    static const Texture none;
    if (slot == Slot::color || slot == Slot::normal)
        return (slot == Slot::color ? *color_maps : *normal_maps)[material];
    return other_maps && other_maps->contains(slot) ? other_maps->at(slot)[material] : none;
}

} // namespace tbn
