#pragma once
// Meshes whose answers are known.

#include "meshproc/analyzer.hpp"

namespace tbn::test {

/// One smooth object with one material. `uv_index` may be empty, for no UVs.
Mesh make_mesh(const std::vector<vec3>& positions, const std::vector<Index>& position_index,
               const std::vector<vec2>& uvs = {}, const std::vector<Index>& uv_index = {});

/// A grid of quads over u and v from 0 to 1, which are also its UVs. Equal positions are shared.
Mesh make_surface(Index columns, Index rows, const std::function<vec3(float u, float v)>& position_at);

/// Two unit squares side by side in the XY plane, facing +Z. U runs 0, 1, 0 along X, so the right one is mirrored.
Mesh mirrored_strip();
/// From -1 to 1, smooth, unwrapped as a cross.
Mesh cross_cube();
Mesh sphere(float radius, Index segments);
Mesh torus(float major_radius, float minor_radius, Index segments);
/// A seeded tangle with repeated positions, collapsed and mirrored UVs, and degenerate and non-manifold faces.
Mesh random_soup(unsigned seed, Index faces);

Mesh scaled(Mesh mesh, float factor);
Shared<Model> as_model(Mesh mesh);
/// For a model with no maps.
Recipe recipe_for(const Model& model, const Pipeline& pipeline);

} // namespace tbn::test
