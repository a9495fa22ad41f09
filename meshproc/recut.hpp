#pragma once

#include "meshproc/pipeline.hpp"

namespace tbn {

/// The mesh with its convex quads cut along `diagonal`. A quad a b c d that changes becomes (b c d) (b d a), in the
/// same two faces. Returns nothing if none changes.
std::optional<Mesh> recut(const Mesh& mesh, Diagonal diagonal);

} // namespace tbn
