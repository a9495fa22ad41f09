#pragma once
// The arithmetic of tangents: what each corner adds to its frame. It runs on batches, for vector instructions.

#include "meshproc/pipeline.hpp"

namespace tbn {

struct CornerBatch {
    static constexpr Index size = 64;
    using Floats = std::array<float, size>;

    struct Vectors {
        Floats x, y, z;

        vec3 operator[](Index lane) const { return {x[lane], y[lane], z[lane]}; }
        void set(Index lane, vec3 value) {
            x[lane] = value.x;
            y[lane] = value.y;
            z[lane] = value.z;
        }
    };

    // In. Edge 1 leads to the next corner and edge 2 to the previous one.
    Vectors edge1, edge2, normal;
    Floats u1, v1, u2, v2;
    Floats determinant; ///< The face's, or 0 if it adds nothing.

    // Out.
    Floats weight;
    Vectors tangent;     ///< Weighted.
    Vectors bitangent;   ///< Weighted. Only if `sums_bitangent`.
    Vectors uv_diagonal; ///< The direction of the face's unit T plus unit B. Only for the rotation rule.
    Vectors face_normal; ///< Only for the rotation rule.
};

/// Whether a frame's sign is simply its faces' handedness.
inline bool sign_is_handedness(const TangentOptions& options) {
    return options.split_mirror && (options.weighting == Weighting::angle || options.weighting == Weighting::size);
}

inline bool sums_bitangent(const TangentOptions& options) {
    return options.own_bitangent || options.split_rotation || !sign_is_handedness(options);
}

void weigh_corners(CornerBatch& batch, const TangentOptions& options);

} // namespace tbn
