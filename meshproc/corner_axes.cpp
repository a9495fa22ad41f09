#include "meshproc/corner_axes.hpp"

// The best version is picked when the program starts, which is too early for ThreadSanitizer's hooks. All versions give
// the same bits, because they use the same IEEE operations in the same order.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define VECTOR_VERSIONS __attribute__((target_clones("avx2", "default"), flatten))
#else
#define VECTOR_VERSIONS
#endif

namespace tbn {
namespace {

float inverse_length(vec3 v) {
    const float squared = dot(v, v);
    return squared > 1e-36F && squared < 1e36F ? 1 / std::sqrt(squared) : 0;
}

vec3 unit(vec3 v) {
    return v * inverse_length(v);
}

/// T and B times the determinant. Leaving out the division keeps nearly flat UVs in range.
vec3 scaled_tangent(const CornerBatch& batch, Index i) {
    return batch.edge1[i] * batch.v2[i] - batch.edge2[i] * batch.v1[i];
}
vec3 scaled_bitangent(const CornerBatch& batch, Index i) {
    return batch.edge2[i] * batch.u1[i] - batch.edge1[i] * batch.u2[i];
}

template <Weighting weighting>
vec3 in_plane(const CornerBatch& batch, Index i, vec3 v) {
    if constexpr (weighting == Weighting::angle || weighting == Weighting::size)
        return project_to_plane(v, batch.normal[i]);
    return v;
}

template <Weighting weighting>
vec3 weighted(const CornerBatch& batch, Index i, vec3 scaled_axis) {
    const float determinant = batch.determinant[i];
    if constexpr (weighting == Weighting::none)
        return scaled_axis * (determinant != 0 ? 1 / determinant : 0);
    const vec3 axis = in_plane<weighting>(batch, i, scaled_axis);
    return axis * (inverse_length(axis) * std::copysign(batch.weight[i], determinant));
}

template <Weighting weighting>
void weigh(CornerBatch& batch, bool with_bitangent) {
    for (Index i = 0; i < CornerBatch::size; ++i) {
        const vec3 edge1 = in_plane<weighting>(batch, i, batch.edge1[i]);
        const vec3 edge2 = in_plane<weighting>(batch, i, batch.edge2[i]);
        const float lengths = std::sqrt(dot(edge1, edge1)) * std::sqrt(dot(edge2, edge2));
        float weight = angle_from_cosine(lengths > 1e-36F ? dot(edge1, edge2) / lengths : 0);
        if constexpr (weighting == Weighting::size)
            weight *= lengths;
        if constexpr (weighting == Weighting::uv_area)
            weight *= std::abs(batch.determinant[i]);
        if constexpr (weighting == Weighting::none)
            weight = glm::length(weighted<weighting>(batch, i, scaled_tangent(batch, i)));
        batch.weight[i] = batch.determinant[i] != 0 ? weight : 0;
    }
    for (Index i = 0; i < CornerBatch::size; ++i)
        batch.tangent.set(i, weighted<weighting>(batch, i, scaled_tangent(batch, i)));
    if (with_bitangent)
        for (Index i = 0; i < CornerBatch::size; ++i)
            batch.bitangent.set(i, weighted<weighting>(batch, i, scaled_bitangent(batch, i)));
}

VECTOR_VERSIONS void weigh_with_best_instructions(CornerBatch& batch, const TangentOptions& options) {
    const bool with_bitangent = sums_bitangent(options);
    switch (options.weighting) {
    case Weighting::uv_area:
        weigh<Weighting::uv_area>(batch, with_bitangent);
        break;
    case Weighting::angle:
        weigh<Weighting::angle>(batch, with_bitangent);
        break;
    case Weighting::size:
        weigh<Weighting::size>(batch, with_bitangent);
        break;
    case Weighting::none:
        weigh<Weighting::none>(batch, with_bitangent);
        break;
    }
    if (!options.split_rotation)
        return;
    for (Index i = 0; i < CornerBatch::size; ++i) {
        const vec3 diagonal = unit(scaled_tangent(batch, i)) + unit(scaled_bitangent(batch, i));
        batch.uv_diagonal.set(i, diagonal * std::copysign(inverse_length(diagonal), batch.determinant[i]));
        batch.face_normal.set(i, unit(cross(batch.edge1[i], batch.edge2[i])));
    }
}

} // namespace

void weigh_corners(CornerBatch& batch, const TangentOptions& options) {
    weigh_with_best_instructions(batch, options);
}

} // namespace tbn
