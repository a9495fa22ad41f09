#pragma once

#include "meshproc/pipeline.hpp"
#include "meshproc/topology.hpp"

namespace tbn {

/// Whether `corner_normals` would return `mesh.normals` unchanged, so that the caller can use those with no copy.
bool uses_stored_normals(const Mesh& mesh, const NormalOptions& options);

/// A unit normal on every corner: the file's where the options allow and it has one, else the angle-weighted mean of
/// the faces that are smooth with the corner.
Attribute<vec3> corner_normals(const Mesh& mesh, const Topology& topology, const NormalOptions& options,
                               const Task& task = {});

} // namespace tbn
