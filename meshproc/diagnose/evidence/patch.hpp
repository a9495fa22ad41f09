#pragma once
// A small mesh cut out of a large one. A frame depends only on the faces around its point, so a patch gives any
// preset's frames at a few points for a small part of the cost.

#include "meshproc/tangents.hpp"

namespace tbn {

/// Samples leave out points with more corners than this, so that one huge fan cannot make every patch huge.
inline constexpr std::size_t crowded_star = 256;

struct Patch {
    /// Positions, UVs, stored tangents, material numbers and the normals given. Objects have no name or transform.
    Mesh mesh;
    std::vector<Index> source_faces; ///< Ascending.

    /// Where a corner of the source went. Its face must be in the patch.
    Index corner_of(Index source_corner) const;
};

/// The faces that touch these points, ascending.
std::vector<Index> faces_around(const Topology& topology, std::vector<Index> points);

/// `faces` are ascending.
Patch cut_patch(const Mesh& mesh, const Attribute<vec3>& normals, std::vector<Index> faces);

/// The patch's frames under each preset. They are true only at points whose faces are all in the patch.
std::vector<Frames> preset_frames(const Patch& patch, std::span<const Preset> presets, const Task& task);

/// The values on these faces' corners, and no others.
template <class T>
Attribute<T> cut_attribute(const Attribute<T>& attribute, std::span<const Index> faces) {
    Attribute<T> cut;
    for (const Index face : faces)
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner) {
            cut.index.push_back(attribute.has(corner) ? count_of(cut.values) : no_index);
            if (attribute.has(corner))
                cut.values.push_back(attribute[corner]);
        }
    return cut.values.empty() ? Attribute<T>() : cut;
}

} // namespace tbn
