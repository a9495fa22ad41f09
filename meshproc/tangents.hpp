#pragma once

#include "meshproc/frame.hpp"
#include "meshproc/pipeline.hpp"
#include "meshproc/topology.hpp"

namespace tbn {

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
