#pragma once
// The shader rules on the CPU. shaders/rules.glsl is their twin, and a test holds the two together.

#include "meshproc/pipeline.hpp"
#include "meshproc/placement.hpp"

namespace tbn {

/// What a shader knows of one triangle.
struct ShadedFace {
    std::array<vec3, 3> positions;
    std::array<vec2, 3> uvs;
    std::array<Frame, 3> frames;
    bool mirrored_placement = false;
    bool has_uvs = true; ///< Without them no map applies.
};

ShadedFace shaded_face(const Mesh& mesh, const Frames& frames, Index face, const Placement& placement = {});

/// The columns T, B and N that a shader uses at these barycentric weights. They need not be unit or perpendicular.
mat3 shading_basis(const ShadedFace& face, vec3 weights, const Decoding& decoding);

/// A height map has no green direction that could be wrong.
inline Decoding decoding_of(const Texture& map, Decoding decoding) {
    if (map.origin == Texture::Origin::height_file)
        decoding.green = Green::up;
    return decoding;
}

inline bool swaps_channels(Fault fault) {
    return fault == Fault::swap_rg || fault == Fault::turn;
}
/// After any swap.
inline bool flips_red(Fault fault) {
    return fault == Fault::flip_red || fault == Fault::turn;
}

/// The (x, y, z) that a shader reads from a texel whose channels run from 0 to 1.
vec3 decode_texel(vec3 color, const Decoding& decoding, float strength = 1);

/// Unit. With no image in `map`, it is the interpolated normal.
vec3 shaded_normal(const ShadedFace& face, vec3 weights, const Texture& map, const Decoding& decoding);

template <class T>
T interpolate(const std::array<T, 3>& values, vec3 weights) {
    return values[0] * weights.x + values[1] * weights.y + values[2] * weights.z;
}

} // namespace tbn
