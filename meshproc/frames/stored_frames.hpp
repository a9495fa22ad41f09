#pragma once

#include "meshproc/frame.hpp"
#include "meshproc/topology.hpp"

namespace tbn {

/// The file's tangents as frames, at unit length but otherwise untouched; one that gives no direction is made up.
/// Corners with no stored tangent keep their frame from `computed`, which may be empty if there are none.
Frames stored_frames(const Mesh& mesh, const Topology& topology, const Attribute<vec3>& normals, const Frames& computed,
                     bool own_bitangent, const Task& task);

} // namespace tbn
