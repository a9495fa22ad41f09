#include "meshproc/fans.hpp"

#include "meshproc/parallel.hpp"

namespace tbn {
namespace {

FaceMapping map_face(const Mesh& mesh, Index face) {
    const auto [a, b, c] = on_face(mesh.positions, face);
    const bool collapsed = a == b || b == c || a == c;
    const float determinant = uv_determinant(mesh, face);
    if (collapsed || !std::isnormal(determinant))
        return {0, 0, collapsed};
    return {determinant, static_cast<std::int8_t>(determinant > 0 ? 1 : -1), false};
}

/// A corner and its neighbours in either direction around its point, as places in a list of these.
struct Link {
    Index corner = 0;
    std::array<Index, 2> beside{no_index, no_index};
};

std::vector<Link> link_stars(const FrameInputs& inputs, std::span<const Index> points,
                             std::span<const FaceMapping> faces, const Task& task) {
    std::vector<Link> links;
    Array<Index> goes_to, comes_from;
    for (const Index point : points) {
        task.check();
        const std::span<const Index> star = inputs.topology.star(point);
        if (std::ranges::none_of(star, [&](Index corner) { return faces[face_of(corner)].sound(); }))
            continue;
        const Index base = count_of(links);
        goes_to.clear();
        comes_from.clear();
        for (const Index corner : star) {
            const bool collapsed = faces[face_of(corner)].collapsed;
            goes_to.push_back(collapsed ? no_index : inputs.topology.point_of(inputs.mesh, next_corner(corner)));
            comes_from.push_back(collapsed ? no_index : inputs.topology.point_of(inputs.mesh, previous_corner(corner)));
            links.push_back({corner});
        }
        pair_edges(goes_to, comes_from, [&](Index i, Index j) {
            if (!inputs.joined(star[i], star[j]))
                return false;
            links[base + i].beside[0] = base + j;
            links[base + j].beside[1] = base + i;
            return true;
        });
    }
    return links;
}

/// As in MikkTSpace, fans start from sound corners in file order, and the first to reach a face with no UV area gives
/// it a handedness for all three of its corners. That ties points together, so it cannot run star by star.
void spread_handedness(const FrameInputs& inputs, std::span<FaceMapping> faces, const Task& task) {
    std::vector<Index> points = collect<Index>(count_of(faces), task, [&](Index face, std::vector<Index>& out) {
        if (faces[face].hand == 0 && !faces[face].collapsed && inputs.mesh.uvs.has(3 * face))
            for (Index k = 0; k < 3; ++k)
                out.push_back(inputs.topology.point_of(inputs.mesh, 3 * face + k));
    });
    std::ranges::stable_sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());

    const std::vector<Link> links = link_stars(inputs, points, faces, task);
    std::vector<Index> order(links.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index link) { return links[link].corner; });
    std::vector<bool> reached(links.size(), false);
    for (const Index start : order) {
        const FaceMapping origin = faces[face_of(links[start].corner)];
        if (reached[start] || !origin.sound())
            continue;
        reached[start] = true;
        for (const Index side : {0U, 1U})
            for (Index at = links[start].beside[side]; at != no_index && !reached[at]; at = links[at].beside[side]) {
                FaceMapping& face = faces[face_of(links[at].corner)];
                if (face.hand == -origin.hand)
                    break;
                face.hand = origin.hand;
                reached[at] = true;
            }
    }
}

} // namespace

Array<FaceMapping> map_faces(const FrameInputs& inputs, const Task& task) {
    Array<FaceMapping> faces(inputs.mesh.face_count());
    for_each_index(count_of(faces), task, [&](Index face) { faces[face] = map_face(inputs.mesh, face); });
    if (inputs.options.split_fans && inputs.options.split_mirror)
        spread_handedness(inputs, faces, task);
    return faces;
}

} // namespace tbn
