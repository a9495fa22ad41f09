#include "meshproc/frames/fans.hpp"

#include "meshproc/parallel.hpp"
#include "meshproc/platform/vectors.hpp"

namespace tbn {
namespace {

FaceMapping map_face(const Mesh& mesh, const Topology& topology, Index face) {
    const bool collapsed = topology.has_equal_points(mesh, face);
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
        list_edge_ends(inputs, faces, star, goes_to, comes_from);
        for (const Index corner : star)
            links.push_back({corner});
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

/// Whether the faces form one closed ring, with the same normal and UV index on both sides of each edge.
VECTOR_VERSIONS bool is_whole_ring(const FrameInputs& inputs, std::span<const Index> star) {
    constexpr Index lanes = 8;
    const Index count = count_of(star);
    if (count > lanes)
        return false;
    const Index* positions = inputs.mesh.positions.index.data();
    const Index* points = inputs.topology.point_of_position.data();
    const Index* normals = inputs.normals.index.data();
    const Index* uvs = inputs.options.split_uv_seams ? inputs.mesh.uvs.index.data() : normals;
    const auto lane = [](Index value) { return static_cast<std::int32_t>(value); };
    // Each corner offers the far end of its arriving edge to all lanes, which hold those of the leaving edges.
    Int8 point{}, normal{}, uv{};
    constexpr Int8 number{0, 1, 2, 3, 4, 5, 6, 7};
    for (Index i = 0; i < count; ++i) {
        const Index next = next_corner(star[i]);
        const Int8 is_mine = number == lane(i);
        point |= is_mine & lane(points[positions[next]]);
        normal |= is_mine & lane(normals[next]);
        uv |= is_mine & lane(uvs[next]);
    }
    Int8 follower{}; // Anything above the last corner's number if there is no single, whole match.
    Int8 matches{};
    for (Index j = 0; j < count; ++j) {
        const Index previous = previous_corner(star[j]);
        const Int8 meets = point == lane(points[positions[previous]]);
        const Int8 is_whole = (normal == lane(normals[previous])) & (uv == lane(uvs[previous]));
        follower |= meets & (lane(j) | (~is_whole & lane(lanes)));
        matches -= meets;
    }
    follower |= (matches != 1) & lane(lanes);
    Index at = 0;
    for (Index steps = 1; steps <= count; ++steps) {
        at = static_cast<Index>(follower[at]);
        if (at == 0 || at >= lanes)
            return at == 0 && steps == count;
    }
    return false;
}

} // namespace

bool is_plain_star(const FrameInputs& inputs, std::span<const FaceMapping> faces, std::span<const Index> star) {
    const FaceMapping first = faces[face_of(star[0])];
    if (!first.sound())
        return false;
    for (const Index corner : star.subspan(1)) {
        const FaceMapping face = faces[face_of(corner)];
        if (!face.sound() || face.hand != first.hand || !inputs.alike(corner, star[0]))
            return false;
    }
    return !inputs.options.split_fans || is_whole_ring(inputs, star);
}

Array<FaceMapping> map_faces(const FrameInputs& inputs, const Task& task) {
    Array<FaceMapping> faces(inputs.mesh.face_count());
    for_each_index(count_of(faces), task,
                   [&](Index face) { faces[face] = map_face(inputs.mesh, inputs.topology, face); });
    if (inputs.options.split_fans && inputs.options.split_mirror)
        spread_handedness(inputs, faces, task);
    return faces;
}

} // namespace tbn
