#pragma once

#include "meshproc/recut.hpp"
#include "meshproc/shading.hpp"

namespace tbn {

/// A mesh under one pipeline.
struct ShadedMesh {
    const Mesh& mesh;
    const Frames& frames;
    const Textures& normal_maps;
    Decoding decoding;
};

/// Of the angle between two shaded normals, in degrees, by surface area.
struct Difference {
    float mean = 0;
    float p99 = 0;
    float max = 0;
    SurfacePoint worst{}; ///< On the first mesh: the largest difference on the face where it is largest on average.

    /// Whether anyone could see it.
    bool is_visible() const { return max >= 1 || mean >= 0.1F; }
    bool operator==(const Difference& other) const { return mean == other.mean && max == other.max; }
};

/// From samples spread evenly over the placed surface. The meshes may differ in how their quads are cut.
Difference measure_difference(const ShadedMesh& a, const ShadedMesh& b, std::span<const Placement> placements,
                              const Task& task = {});

} // namespace tbn
