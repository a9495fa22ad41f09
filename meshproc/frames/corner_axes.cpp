#include "meshproc/frames/corner_axes.hpp"

#include "meshproc/platform/vectors.hpp"

namespace tbn {
namespace {

constexpr Index batch_size = 64;
using Floats = std::array<float, batch_size>;

/// Four floats for each corner of a batch, stored by component.
struct Lanes {
    Floats x, y, z, w;

    vec3 operator[](Index i) const { return {x[i], y[i], z[i]}; }
    void set(Index i, vec3 value) {
        x[i] = value.x;
        y[i] = value.y;
        z[i] = value.z;
    }

    template <class ValueAt>
    void gather(const ValueAt& value_at) {
        for (Index i = 0; i < batch_size; i += 4) {
            Float4 a = value_at(i), b = value_at(i + 1), c = value_at(i + 2), d = value_at(i + 3);
            transpose(a, b, c, d);
            store4(&x[i], a);
            store4(&y[i], b);
            store4(&z[i], c);
            store4(&w[i], d);
        }
    }

    void scatter(vec4* out) const {
        for (Index i = 0; i < batch_size; i += 4) {
            Float4 a = load4(&x[i]), b = load4(&y[i]), c = load4(&z[i]), d = load4(&w[i]);
            transpose(a, b, c, d);
            store4(out + i, a);
            store4(out + i + 1, b);
            store4(out + i + 2, c);
            store4(out + i + 3, d);
        }
    }
};

struct Batch {
    std::array<Index, batch_size> face, corner, next, previous;
    Lanes edge1, edge2; ///< To the next corner and to the previous one.
    Lanes normal;
    Lanes steps;        ///< u1, v1, u2 and v2, along those edges.
    Floats determinant; ///< The face's, or 0 if it adds nothing.
    Lanes result;

    void gather_edges(const Mesh& mesh, float scale, std::span<const Index> corners, Index start) {
        const Index count = std::min(batch_size, count_of(corners) - start);
        std::copy_n(&corners[start], count, corner.begin());
        std::fill(corner.begin() + count, corner.end(), corners.back());
        for (Index i = 0; i < batch_size; ++i) {
            face[i] = face_of(corner[i]);
            next[i] = next_corner(corner[i]);
            previous[i] = previous_corner(corner[i]);
        }
        const Index* index = mesh.positions.index.data();
        const vec3* values = mesh.positions.values.data();
        // The fourth lane is dropped before any arithmetic, since stray bits there could be slow to compute with.
        const auto position = [=](Index at) { return shuffle<0, 1, 2, 7>(load4(values + index[at]), Float4{}); };
        std::array<Float4, batch_size> own;
        edge1.gather([&](Index i) { return (position(next[i]) - (own[i] = position(corner[i]))) * scale; });
        edge2.gather([&](Index i) { return (position(previous[i]) - own[i]) * scale; });
    }

    void gather_mapping(const FrameInputs& inputs, const FaceMapping* faces) {
        normal.gather([&, index = inputs.normals.index.data(), values = inputs.normals.values.data()](Index i) {
            return load4(values + index[corner[i]]);
        });
        for (Index i = 0; i < batch_size; ++i)
            determinant[i] = faces[face[i]].determinant;
        steps.gather([&, index = inputs.mesh.uvs.index.data(), values = inputs.mesh.uvs.values.data()](Index i) {
            if (determinant[i] == 0)
                return Float4{};
            const Float4 own = load4(values + index[corner[i]]);
            return shuffle<0, 1, 4, 5>(load4(values + index[next[i]]), load4(values + index[previous[i]])) -
                   shuffle<0, 1, 0, 1>(own, own);
        });
    }

    /// T and B times the determinant. Leaving out the division keeps nearly flat UVs in range.
    vec3 scaled_tangent(Index i) const { return edge1[i] * steps.w[i] - edge2[i] * steps.y[i]; }
    vec3 scaled_bitangent(Index i) const { return edge2[i] * steps.x[i] - edge1[i] * steps.z[i]; }
};

Index padded(std::span<const Index> corners) {
    return (count_of(corners) + batch_size - 1) / batch_size * batch_size;
}

float inverse_length(vec3 v) {
    const float squared = dot(v, v);
    return squared > 1e-36F && squared < 1e36F ? 1 / std::sqrt(squared) : 0;
}

vec3 unit(vec3 v) {
    return v * inverse_length(v);
}

template <Weighting weighting>
vec3 in_plane(const Batch& batch, Index i, vec3 v) {
    if constexpr (weighting == Weighting::angle || weighting == Weighting::size)
        return project_to_plane(v, batch.normal[i]);
    return v;
}

template <Weighting weighting>
vec3 weighted(const Batch& batch, Index i, vec3 scaled_axis) {
    const float determinant = batch.determinant[i];
    if constexpr (weighting == Weighting::none)
        return scaled_axis * (determinant != 0 ? 1 / determinant : 0);
    const vec3 axis = in_plane<weighting>(batch, i, scaled_axis);
    return axis * (inverse_length(axis) * std::copysign(batch.result.w[i], determinant));
}

template <Weighting weighting>
void weigh(Batch& batch, vec4* tangents, vec4* bitangents) {
    for (Index i = 0; i < batch_size; ++i) {
        const vec3 edge1 = in_plane<weighting>(batch, i, batch.edge1[i]);
        const vec3 edge2 = in_plane<weighting>(batch, i, batch.edge2[i]);
        const float lengths = std::sqrt((dot(edge1, edge1) * 0x1p48F) * (dot(edge2, edge2) * 0x1p48F)) * 0x1p-48F;
        float weight = angle_from_cosine(lengths > 1e-32F ? dot(edge1, edge2) / lengths : 0);
        if constexpr (weighting == Weighting::size)
            weight *= lengths;
        if constexpr (weighting == Weighting::uv_area)
            weight *= std::abs(batch.determinant[i]);
        if constexpr (weighting == Weighting::none)
            weight = glm::length(weighted<weighting>(batch, i, batch.scaled_tangent(i)));
        batch.result.w[i] = batch.determinant[i] != 0 ? weight : 0;
    }
    for (Index i = 0; i < batch_size; ++i)
        batch.result.set(i, weighted<weighting>(batch, i, batch.scaled_tangent(i)));
    batch.result.scatter(tangents);
    if (bitangents == nullptr)
        return;
    for (Index i = 0; i < batch_size; ++i)
        batch.result.set(i, weighted<weighting>(batch, i, batch.scaled_bitangent(i)));
    batch.result.scatter(bitangents);
}

VECTOR_VERSIONS void weigh_batch(const FrameInputs& inputs, const FaceMapping* faces, std::span<const Index> corners,
                                 Index start, CornerAxes& out) {
    Batch batch;
    batch.gather_edges(inputs.mesh, inputs.topology.unit_scale, corners, start);
    batch.gather_mapping(inputs, faces);
    // In a mesh whose faces are in no order, each of these is a cache miss. They arrive during the arithmetic.
    for (Index i = start + batch_size; i < std::min(start + 2 * batch_size, count_of(corners)); ++i) {
        prefetch(inputs.mesh.positions.index.data() + corners[i]);
        prefetch(inputs.normals.index.data() + corners[i]);
        if (!inputs.mesh.uvs.empty())
            prefetch(inputs.mesh.uvs.index.data() + corners[i]);
    }
    vec4* tangents = &out.tangent[start];
    vec4* bitangents = sums_bitangent(inputs.options) ? &out.bitangent[start] : nullptr;
    switch (inputs.options.weighting) {
    case Weighting::uv_area:
        weigh<Weighting::uv_area>(batch, tangents, bitangents);
        break;
    case Weighting::angle:
        weigh<Weighting::angle>(batch, tangents, bitangents);
        break;
    case Weighting::size:
        weigh<Weighting::size>(batch, tangents, bitangents);
        break;
    case Weighting::none:
        weigh<Weighting::none>(batch, tangents, bitangents);
        break;
    }
    if (!inputs.options.split_rotation)
        return;
    for (Index i = 0; i < batch_size; ++i) {
        const vec3 diagonal = unit(batch.scaled_tangent(i)) + unit(batch.scaled_bitangent(i));
        batch.result.set(i, diagonal * std::copysign(inverse_length(diagonal), batch.determinant[i]));
    }
    batch.result.scatter(&out.uv_diagonal[start]);
    for (Index i = 0; i < batch_size; ++i)
        batch.result.set(i, unit(cross(batch.edge1[i], batch.edge2[i])));
    batch.result.scatter(&out.face_normal[start]);
}

VECTOR_VERSIONS void measure_batch(const Mesh& mesh, float scale, std::span<const Index> corners, Index start,
                                   vec4* out) {
    Batch batch;
    batch.gather_edges(mesh, scale, corners, start);
    for (Index i = 0; i < batch_size; ++i) {
        // The mesh is near unit size, so a face can be tiny but not huge: scaling up keeps its squares in range.
        const vec3 along = cross(batch.edge1[i], batch.edge2[i]) * 0x1p48F;
        const float cosine = dot(batch.edge1[i], batch.edge2[i]) * 0x1p48F;
        const float sine = std::sqrt(dot(along, along));
        // The normal of a face that is a line to within rounding is noise, yet one of its angles is a half turn.
        const vec3 edge1 = batch.edge1[i], edge2 = batch.edge2[i], edge3 = edge2 - edge1;
        const float longest = std::max(std::max(dot(edge1, edge1), dot(edge2, edge2)), dot(edge3, edge3)) * 0x1p48F;
        const bool is_line = has_no_area(sine - 1e-18F, longest);
        batch.result.set(i, along * (is_line ? 0 : 1 / sine));
        batch.result.w[i] = is_line ? 0 : angle_from_cosine(cosine / std::sqrt(dot(along, along) + cosine * cosine));
    }
    batch.result.scatter(out + start);
}

} // namespace

void measure_corners(const Mesh& mesh, const Topology& topology, std::span<const Index> corners, Array<vec4>& out) {
    out.resize(padded(corners));
    for (Index start = 0; start < count_of(corners); start += batch_size)
        measure_batch(mesh, topology.unit_scale, corners, start, out.data());
}

void weigh_corners(const FrameInputs& inputs, std::span<const FaceMapping> faces, std::span<const Index> corners,
                   CornerAxes& out) {
    for (Array<vec4>* values : {&out.tangent, &out.bitangent, &out.uv_diagonal, &out.face_normal})
        values->resize(padded(corners));
    for (Index start = 0; start < count_of(corners); start += batch_size)
        weigh_batch(inputs, faces.data(), corners, start, out);
}

} // namespace tbn
