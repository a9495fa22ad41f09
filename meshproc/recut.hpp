#pragma once

#include "meshproc/pipeline.hpp"

namespace tbn {

/// The mesh with its convex quads cut along `diagonal`. A quad a b c d that changes becomes (b c d) (b d a), in the
/// same two faces. `flipped` also finds the quads of a mesh that was exported as triangles.
/// Returns nothing if none changes.
std::optional<Mesh> recut(const Mesh& mesh, Diagonal diagonal);

/// A place on a mesh's surface.
struct SurfacePoint {
    Index face;
    vec3 weights;
};

/// Finds the places of one mesh on the same mesh with its quads cut another way.
class PointFinder {
public:
    PointFinder(const Mesh& from, const Mesh& to);
    SurfacePoint operator()(SurfacePoint point) const;

private:
    const Mesh &from_, &to_;
    std::vector<Index> other_half_; ///< For each face. Empty if the meshes are cut alike.
};

/// The same as `recut`, and with the UVs that the options ask for.
std::optional<Mesh> changed_mesh(const Mesh& mesh, const MeshOptions& options);

} // namespace tbn
