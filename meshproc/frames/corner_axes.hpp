#pragma once
// The arithmetic of normals and tangents: what each corner adds to its vertex. It runs on many corners at once, for
// vector instructions. Results are in the order of `corners`, with a few spare ones at the end.

#include "meshproc/frames/fans.hpp"

namespace tbn {

/// The unit normal of each corner's face, and in w the corner's angle. Both are zero for a face with no area.
void measure_corners(const Mesh& mesh, const Topology& topology, std::span<const Index> corners, Array<vec4>& out);

struct CornerAxes {
    Array<vec4> tangent;     ///< Weighted, with the weight in w.
    Array<vec4> bitangent;   ///< Weighted. Only if `sums_bitangent`.
    Array<vec4> uv_diagonal; ///< The direction of the face's unit T plus unit B. Only for the rotation rule.
    Array<vec4> face_normal; ///< Only for the rotation rule.
};

void weigh_corners(const FrameInputs& inputs, std::span<const FaceMapping> faces, std::span<const Index> corners,
                   CornerAxes& out);

/// Whether a frame's sign is simply its faces' handedness.
inline bool sign_is_handedness(const TangentOptions& options) {
    return options.split_mirror && (options.weighting == Weighting::angle || options.weighting == Weighting::size);
}

inline bool sums_bitangent(const TangentOptions& options) {
    return options.own_bitangent || options.split_rotation || !sign_is_handedness(options);
}

} // namespace tbn
