#pragma once

#include "meshproc/tangents.hpp"

namespace tbn {

struct Vertex {
    Index corner; ///< The first that uses it, from which to read its attributes.
    Split reason; ///< What sets it apart from the earlier vertex at its position that is most like it.

    bool operator==(const Vertex&) const = default;
};

/// The smallest indexed vertex buffer: `index` is the index buffer. A vertex has one object and one material.
using Vertices = Attribute<Vertex>;

/// Merges corners that are equal in point, material, frame, UVs, colour and bone influences.
Vertices weld(const Mesh& mesh, const Topology& topology, const Frames& frames, const Task& task = {});

/// How many vertices are charged to each `Split`. The counts sum to the number of vertices.
using Ledger = std::array<std::size_t, split_count>;
Ledger ledger_of(const Vertices& vertices);

} // namespace tbn
