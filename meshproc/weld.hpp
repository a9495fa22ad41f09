#pragma once

#include "meshproc/tangents.hpp"

namespace tbn {

/// Why a vertex exists. The first on a point is the `position` itself; each further one is charged to the first of the
/// other reasons that sets it apart.
enum class Split : std::uint8_t { position, material, smoothing, uv_seam, mirror, rotation, fan, other };
inline constexpr std::size_t split_count = 8;
std::span<const std::string_view> names_of(Split);

struct Vertex {
    Index corner; ///< The first that uses it, from which to read its attributes.
    Split reason;

    bool operator==(const Vertex&) const = default;
};

/// The smallest indexed vertex buffer: `index` is the index buffer. A vertex has one object and one material.
using Vertices = Attribute<Vertex>;

/// Merges corners that are equal in point, material, frame, UVs, colour and bone influences. `options` are those that
/// made `frames`, and only decide the reasons.
Vertices weld(const Mesh& mesh, const Topology& topology, const Frames& frames, const TangentOptions& options,
              const Task& task = {});

/// How many vertices are charged to each `Split`. The counts sum to the number of vertices.
using Ledger = std::array<std::size_t, split_count>;
Ledger ledger_of(const Vertices& vertices);

/// Why two different frames with one normal were kept apart, given that the corners' UVs are no reason.
Split rule_between(const Frame& a, const Frame& b, const TangentOptions& options);

} // namespace tbn
