#include "meshproc/recut.hpp"
#include "meshproc/mesh/stars.hpp"
#include "meshproc/shading.hpp"

#include <numeric>

namespace tbn {
namespace {

bool prefers_second(const Mesh& mesh, Index face, Diagonal diagonal) {
    if (diagonal != Diagonal::shortest)
        return diagonal != Diagonal::first;
    const auto [a, b, c] = on_face(mesh.positions, face);
    const vec3 d = mesh.positions[3 * face + 5];
    // The margin keeps rounding from choosing for a rectangle.
    return glm::distance(dvec3(b), dvec3(d)) < 0.9999 * glm::distance(dvec3(a), dvec3(c));
}

Index longest_edge(const Mesh& mesh, Index face) {
    const std::array corners{3 * face, 3 * face + 1, 3 * face + 2};
    return *std::ranges::max_element(corners, {}, [&](Index corner) {
        return glm::distance(mesh.positions[corner], mesh.positions[next_corner(corner)]);
    });
}

/// The corners a b c d of the quad that the two faces on an edge were cut from, if they look so: it is the longest edge
/// of both, nothing breaks along it, and either cut gives two faces that look the same way.
std::optional<std::array<Index, 4>> quad_around(const Mesh& mesh, Index here, Index there) {
    constexpr double flat_cosine = 0.87; // Of 30 degrees.
    const Index face = face_of(here);
    bool is_whole =
        there == longest_edge(mesh, face_of(there)) && mesh.materials[face] == mesh.materials[face_of(there)];
    each_attribute(mesh, [&](const auto& attribute) {
        is_whole &= same_value(attribute, here, next_corner(there)) && same_value(attribute, next_corner(here), there);
    });
    const std::array quad{next_corner(here), previous_corner(here), here, previous_corner(there)};
    for (std::size_t i = 0; i < 4 && is_whole; ++i) {
        const auto at = [&](std::size_t k) { return dvec3(mesh.positions[quad[(i + k) % 4]]); };
        const dvec3 along = cross(at(1) - at(0), at(2) - at(1));
        is_whole = dot(along, dvec3(face_normal(mesh, face))) > flat_cosine * glm::length(along);
    }
    return is_whole ? std::optional(quad) : std::nullopt;
}

/// The marked quads, and with `finds_more` those that only look so.
std::vector<std::array<Index, 4>> list_quads(const Mesh& mesh, bool finds_more) {
    const auto is_marked = [&](Index face) {
        return ((mesh.face_flags[face] | (face > 0 ? mesh.face_flags[face - 1] : 0)) & face_flag::starts_quad) != 0;
    };
    const Edges edges = finds_more ? find_edges(mesh, build_topology(mesh)) : Edges();
    std::vector<std::array<Index, 4>> quads;
    for (Index face = 0; face < mesh.face_count(); ++face) {
        if ((mesh.face_flags[face] & face_flag::starts_quad) != 0)
            quads.push_back({3 * face, 3 * face + 1, 3 * face + 2, 3 * face + 5});
        if (!finds_more || is_marked(face))
            continue;
        const Index here = longest_edge(mesh, face), there = edges.opposite[here];
        if (const auto quad = there != no_index && there > here && !is_marked(face_of(there))
                                  ? quad_around(mesh, here, there)
                                  : std::nullopt)
            quads.push_back(*quad);
    }
    return quads;
}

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

} // namespace

PointFinder::PointFinder(const Mesh& from, const Mesh& to) : from_(from), to_(to) {
    if (from.positions.index == to.positions.index)
        return;
    other_half_.resize(from.face_count());
    std::iota(other_half_.begin(), other_half_.end(), 0);
    for (const Mesh* mesh : {&from, &to})
        for (const auto& quad : list_quads(*mesh, true)) {
            other_half_[face_of(quad[0])] = face_of(quad[3]);
            other_half_[face_of(quad[3])] = face_of(quad[0]);
        }
}

SurfacePoint PointFinder::operator()(SurfacePoint point) const {
    if (other_half_.empty() || on_face(from_.positions, point.face) == on_face(to_.positions, point.face))
        return point;
    const vec3 position = interpolate(on_face(from_.positions, point.face), point.weights);
    const auto on = [&](Index face) { return SurfacePoint{face, weights_of(position, on_face(to_.positions, face))}; };
    return std::ranges::max(on(point.face), on(other_half_[point.face]), {}, [](const SurfacePoint& it) {
        return std::min({it.weights.x, it.weights.y, it.weights.z});
    });
}

std::optional<Mesh> recut(const Mesh& mesh, Diagonal diagonal) {
    std::optional<Mesh> result;
    if (diagonal == Diagonal::first)
        return result;
    for (const auto& quad : list_quads(mesh, diagonal == Diagonal::flipped)) {
        const Index first = face_of(quad[0]), second = face_of(quad[3]);
        if (!prefers_second(mesh, first, diagonal))
            continue;
        if (!result)
            result = mesh;
        each_attribute(*result, [&](auto& attribute) {
            if (attribute.empty())
                return;
            const auto [a, b, c, d] = std::array{attribute.index[quad[0]], attribute.index[quad[1]],
                                                 attribute.index[quad[2]], attribute.index[quad[3]]};
            std::ranges::copy(std::array{b, c, d}, &attribute.index[3 * first]);
            std::ranges::copy(std::array{b, d, a}, &attribute.index[3 * second]);
        });
        if (mesh.objects[object_of_face(mesh, first)].smoothing == Smoothing::edges) {
            const auto is_hard = [&](Index corner) { return mesh.smoothing[face_of(corner)] >> corner % 3 & 1; };
            result->smoothing[first] = is_hard(quad[1]) | is_hard(previous_corner(quad[3])) << 1;
            result->smoothing[second] = is_hard(quad[3]) << 1 | is_hard(quad[0]) << 2;
        }
        // The shared edge is again the last of the first face and the first of the second, so the flags still hold.
    }
    return result;
}

std::optional<Mesh> changed_mesh(const Mesh& mesh, const MeshOptions& options) {
    std::optional<Mesh> result = recut(mesh, options.diagonal);
    const bool flips = options.flip_v && *options.flip_v != mesh.v_flipped;
    if (!result && (flips || options.uv_set))
        result = mesh;
    if (options.uv_set) {
        Attribute<vec2> chosen = result->stored_uv_set(static_cast<Index>(*options.uv_set));
        result->extra_uvs.push_back(std::exchange(result->uvs, std::move(chosen)));
        result->other_maps_set = count_of(result->extra_uvs);
    }
    const auto flip = [](Attribute<vec2>& set) {
        for (vec2& uv : set.values)
            uv.y = 1 - uv.y;
    };
    if (flips) {
        result->v_flipped = *options.flip_v;
        flip(result->uvs);
        std::ranges::for_each(result->extra_uvs, flip);
    }
    return result;
}

} // namespace tbn
