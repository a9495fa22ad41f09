#pragma once

#include "meshproc/compare.hpp"

namespace tbn {

struct Conversion {
    Image image;
    std::size_t covered_texels = 0;
    std::size_t conflicting_texels = 0; ///< Shared by faces that need different values there.
};

struct ConvertOptions {
    bool from_object_space = false; ///< The source holds object-space normals; `from`'s frames are not used.
    mat3 object_axes{1};            ///< From those to the mesh's own.
    int bits = 8;                   ///< 8 or 16.
    int padding = 16;               ///< Texels by which charts grow.
    bool flips_v = false; ///< One of the two meshes has V flipped, so the texels that no face uses are flipped too.
    bool ignores_mesh = false; ///< Only the encoding changes, as for a map that has no model.
};

struct ObjectAxes {
    mat3 change{1};
    float degrees = 0; ///< The mean angle between the map's normals, so changed, and the mesh's.
};

/// A baker writes an object-space map in its own axes, whatever the exporter did to the mesh. This finds the exchange
/// of axes that fits, which is the `expected` one unless another is clearly better.
ObjectAxes fit_object_axes(const Image& source, const ShadedMesh& mesh, const mat3& expected);

/// A grey 16-bit image of a number from 0 to 1 that each corner has, on the faces given, with padding around the
/// charts.
Conversion bake_to_texture(const Mesh& mesh, std::span<const Index> faces,
                           const std::function<float(Index corner)>& value_at, int side, const Task& task = {});

/// Re-encodes `source` so that `to` shades as `from` did, on the faces whose material in `from.normal_maps` uses that
/// image. The result has the source's size. Where the two have one basis, no texel depends on a face and none is padded
/// over.
Conversion convert_normal_map(const Image& source, const ShadedMesh& from, const ShadedMesh& to,
                              const ConvertOptions& options, const Task& task = {});

} // namespace tbn
