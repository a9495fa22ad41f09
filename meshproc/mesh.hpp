#pragma once

#include "meshproc/array.hpp"
#include "meshproc/geometry.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>

namespace tbn {

// Corner 3f + k belongs to face f. "The edge of corner c" runs from c to next_corner(c).
constexpr Index face_of(Index corner) {
    return corner / 3;
}
constexpr Index next_corner(Index corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}
constexpr Index previous_corner(Index corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/// How an object's `Mesh::smoothing` values are read.
enum class Smoothing : std::uint8_t {
    crease,          ///< No data. Faces on one position index are smooth across edges below the crease angle.
    masks,           ///< ASE: smooth where bit masks overlap; 0 is flat.
    groups,          ///< OBJ: smooth where numbers are equal; 0 is flat.
    crease_by_value, ///< glTF, which has to repeat positions: as `crease` between equal positions; 0 is flat.
    edges,           ///< FBX from Maya: bit k is set if the edge of the face's corner k is hard.
};

/// A run of faces that is processed alone and placed as a whole. An instance is an object with its own copy of the
/// data.
struct Object {
    std::string name{};
    Index first_face = 0;
    Index face_count = 0;
    dmat4 transform{1}; ///< From the space of its positions to the world. Doubles keep a far object's place.
    Smoothing smoothing = Smoothing::crease;

    bool operator==(const Object&) const = default;
};

/// Bits of `Mesh::face_flags`.
namespace face_flag {
/// The edge of the face's corner k lies inside one of the artist's polygons.
constexpr std::uint8_t hidden_edge(Index k) {
    return static_cast<std::uint8_t>(1U << k);
}
/// This face and the next are a convex quad a b c d, cut as (a b c) (a c d), which `recut` may cut the other way.
inline constexpr std::uint8_t starts_quad = 8;
} // namespace face_flag

struct Influence {
    Index bone = 0;
    float weight = 0;
    bool operator==(const Influence&) const = default;
};

/// Bone influences for each position, as the file gave them: in any number and order, and not normalised.
struct Skin {
    Array<Index> first; ///< Where each position's influences start, and one more for the end. Empty without a skin.
    Array<Influence> influences;

    bool empty() const { return first.empty(); }
    std::span<const Influence> of(Index position) const {
        return {influences.data() + first[position], first[position + 1] - first[position]};
    }
    bool operator==(const Skin&) const = default;
};

/// Triangles with separately indexed attributes. Never changed after loading.
///
/// Algorithms rely on these rules, which `load_model` establishes:
/// - `objects` are not empty, are in face order and cover every face. No position is used by two objects.
/// - Every index is in range, and every corner has a position.
/// - Positions, UVs and normals in use are finite, and normals are unit. A face has UVs on all corners or on none.
/// - `materials`, `smoothing` and `face_flags` have one entry for each face.
struct Mesh {
    Attribute<vec3> positions;
    Attribute<vec2> uvs;                    ///< The set that the normal map uses, with its transform applied.
    std::vector<Attribute<vec2>> extra_uvs; ///< UV sets 1, 2, ...
    Index file_set_0 = 0;     ///< The set that holds the file's first one, where the normal map uses another.
    Index other_maps_set = 0; ///< The set that other maps mean by 0, where a pipeline has replaced `uvs`.
    Attribute<vec3> normals;
    Attribute<vec4> tangents;   ///< Exactly as stored, however wrong; w is the sign.
    Attribute<vec3> bitangents; ///< As stored, where the file has its own.
    Attribute<vec4> colors;     ///< RGBA, 0 to 1, as stored.
    Skin skin;
    Array<Index> file_numbers; ///< What the file calls each position. Empty if that is its index here.
    bool v_flipped = false;    ///< V is 1 minus the file's. That is not set for a format whose V always runs down.

    Array<Index> materials;
    Array<std::uint32_t> smoothing;
    Array<std::uint8_t> face_flags;
    std::vector<Object> objects;

    Index corner_count() const { return count_of(positions.index); }
    Index face_count() const { return corner_count() / 3; }
    const Attribute<vec2>& uv_set(Index set) const {
        set = set == 0 ? other_maps_set : set;
        return set == 0 ? uvs : extra_uvs[set - 1];
    }
    Index file_number(Index position) const { return file_numbers.empty() ? position : file_numbers[position]; }
    /// By the file's own numbering.
    const Attribute<vec2>& stored_uv_set(Index set) const { return uv_set(set == 0 ? file_set_0 : set); }
    bool operator==(const Mesh&) const = default;
};

/// Calls `visit` with every per-corner attribute of a mesh, constant or not.
template <class AnyMesh, class Visit>
void each_attribute(AnyMesh& mesh, Visit&& visit) {
    visit(mesh.positions);
    visit(mesh.uvs);
    for (auto& set : mesh.extra_uvs)
        visit(set);
    visit(mesh.normals);
    visit(mesh.tangents);
    visit(mesh.bitangents);
    visit(mesh.colors);
}

/// The first of those rules that the mesh breaks, in words, or nothing. Debug builds check it before using a mesh.
std::optional<std::string> validate(const Mesh& mesh);

Index object_of_face(const Mesh& mesh, Index face);

/// Calls `visit(face, object)` for the faces from `begin` up to `end`.
template <class Visit>
void each_face(const Mesh& mesh, Index begin, Index end, Visit&& visit) {
    for (Index object = object_of_face(mesh, begin); begin < end; ++object)
        for (const Index stop = std::min(end, mesh.objects[object].first_face + mesh.objects[object].face_count);
             begin < stop; ++begin)
            visit(begin, object);
}

/// The three values on a face's corners.
template <class T>
std::array<T, 3> on_face(const Attribute<T>& attribute, Index face) {
    return {attribute[3 * face], attribute[3 * face + 1], attribute[3 * face + 2]};
}

/// Along the face's normal and as long as twice its area, in its object's space.
inline dvec3 face_cross(const Mesh& mesh, Index face) {
    const auto [a, b, c] = on_face(mesh.positions, face);
    return cross(dvec3(b) - dvec3(a), dvec3(c) - dvec3(a));
}

/// Whether a triangle is a line or a point, to within the rounding of floats: its height is under a millionth of its
/// longest edge.
template <class Number>
constexpr bool has_no_area(Number twice_area, Number longest_edge_squared) {
    return twice_area <= static_cast<Number>(1e-6) * longest_edge_squared;
}

inline double longest_edge_squared(const Mesh& mesh, Index face) {
    const auto [a, b, c] = on_face(mesh.positions, face);
    const auto squared = [](dvec3 from, dvec3 to) { return dot(to - from, to - from); };
    return std::max({squared(a, b), squared(b, c), squared(c, a)});
}

/// Unit, or zero for a face that `has_no_area`.
inline vec3 face_normal(const Mesh& mesh, Index face) {
    const dvec3 along = face_cross(mesh, face);
    const double length = glm::length(along);
    return has_no_area(length, longest_edge_squared(mesh, face)) ? vec3(0) : vec3(along / length);
}

/// How far apart two UVs may be and still be one place in the layout: a twenty-fifth of a texel at 4096. Exporters
/// round one UV differently from face to face. Frames and vertices are split by any difference at all, as they are in
/// engines.
inline constexpr float uv_tolerance = 1e-5F;

inline bool uvs_meet(const Mesh& mesh, Index a, Index b) {
    const Attribute<vec2>& uvs = mesh.uvs;
    return uvs.empty() || uvs.index[a] == uvs.index[b] ||
           (uvs.has(a) && uvs.has(b) && glm::distance(uvs[a], uvs[b]) <= uv_tolerance);
}

/// Whether the UVs run unbroken across an edge, given as a corner and its opposite.
inline bool uvs_continue(const Mesh& mesh, Index corner, Index opposite) {
    return uvs_meet(mesh, corner, next_corner(opposite)) && uvs_meet(mesh, next_corner(corner), opposite);
}

/// The unit direction in which U grows on a face, or zero.
vec3 face_tangent(const Mesh& mesh, Index face, const Attribute<vec2>& uvs);
inline vec3 face_tangent(const Mesh& mesh, Index face) {
    return face_tangent(mesh, face, mesh.uvs);
}

/// Twice the face's signed UV area, negative where the mapping is mirrored; 0 without UVs.
inline float uv_determinant(const Mesh& mesh, Index face) {
    if (!mesh.uvs.has(3 * face))
        return 0;
    const auto [a, b, c] = on_face(mesh.uvs, face);
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

} // namespace tbn
