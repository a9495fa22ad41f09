#pragma once

#include "meshproc/pipeline.hpp"
#include "meshproc/topology.hpp"

namespace tbn {

/// In its object's space. All three vectors are unit and finite.
struct Frame {
    vec3 tangent;
    vec3 bitangent; ///< sign * cross(normal, tangent), unless the preset or the file keeps its own.
    vec3 normal;
    std::int8_t sign; ///< w: 1 or -1.
    bool made_up;     ///< Nothing gave it a direction, so it is only some frame around the normal.
    bool mirrored;    ///< The face that started it has mirrored UVs.
    std::uint8_t fan; ///< Tells apart the fans on its point, modulo 256; 0 with that rule off.

    bool operator==(const Frame&) const = default;
};

/// A frame on every corner. Corners share an index exactly when they share a frame.
using Frames = Attribute<Frame>;

/// `normals` has a unit normal on every corner, as from `corner_normals`.
Frames compute_frames(const Mesh& mesh, const Topology& topology, const Attribute<vec3>& normals,
                      const TangentOptions& options, const Task& task = {});

/// How one corner went into its frame.
struct Contribution {
    Index corner = 0;
    float weight = 0; ///< Its share of its frame's total, 0 to 1.
    /// Where the rotation rule made it start a frame: its smallest turn, in degrees, from the frames it could have
    /// joined.
    std::optional<float> turn{};
};

/// Runs the same routine on one point and tells what each of its corners added, in file order.
std::vector<Contribution> explain_point(const Mesh& mesh, const Topology& topology, const Attribute<vec3>& normals,
                                        const TangentOptions& options, Index point);

} // namespace tbn
