#pragma once

#include "meshproc/io/fbx/fbx_tree.hpp"
#include "meshproc/model.hpp"

namespace tbn::fbx {

struct Geometry {
    /// One object, unless it has no faces. Its materials are numbered as its node lists them, and it has no tangents
    /// yet.
    Mesh mesh;
    std::vector<std::string> uv_names;
    std::vector<std::pair<Attribute<vec4>, Attribute<vec3>>> frames; ///< Tangents and binormals, for each UV set.
    /// In version 6, a layer binds a texture to each face. This is each such layer's name, and each face's texture.
    std::vector<std::pair<std::string_view, Array<Index>>> texture_layers;
    std::vector<Finding> repairs;
};

/// `record` holds the vertices. Throws `Error`.
Geometry read_geometry(const Tree& tree, const Record& record, const Task& task);

} // namespace tbn::fbx
