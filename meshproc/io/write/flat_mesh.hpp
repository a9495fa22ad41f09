#pragma once
// What the three writers share: the mesh as one buffer of vertices.

#include "meshproc/io/write/encoded_maps.hpp"
#include "meshproc/parallel.hpp"

#include <fmt/compile.h>

namespace tbn::writing {

/// The triangles of one object that have one material, and the vertices that only they use.
struct Batch {
    Index material = 0;
    Index first_face = 0;
    Index face_count = 0;
    Index first_vertex = 0;
    Index vertex_count = 0;
};

/// In world space. An object's batches follow one another in the order in which the file first used their materials.
struct FlatMesh {
    std::vector<std::vector<Batch>> batches; ///< For each object.
    Array<Index> faces;                      ///< The mesh's number for each triangle.
    Array<Index> indices;                    ///< Three vertices for each triangle, counter-clockwise.
    Array<Index> sources;                    ///< The job's number for each vertex.
    Array<Index> corners;                    ///< For each vertex, a corner of the mesh that uses it.
    std::vector<dvec3> origins; ///< For each object. Zero unless it lies so far away that floats would damage it.
    Array<vec3> positions;      ///< From their object's origin.
    Array<Frame> frames;
};

/// With `splits_unmapped`, the faces that have no UVs get batches of their own. Throws `Error` if a placement carries a
/// position out of the range of floats.
FlatMesh flatten(const ExportJob& job, bool splits_unmapped, const std::string& where, const Task& task);

/// One batch that covers all of an object's.
Batch span_of(std::span<const Batch> batches);

/// Whether any of the batch's vertices has a value.
template <class T>
bool has_values(const Attribute<T>& attribute, const FlatMesh& flat, const Batch& batch) {
    return !attribute.empty() &&
           std::ranges::any_of(std::span(flat.corners).subspan(batch.first_vertex, batch.vertex_count),
                               [&](Index corner) { return attribute.has(corner); });
}

/// Those of a vertex, as the file gave them.
std::span<const Influence> influences_of(const ExportJob& job, const FlatMesh& flat, Index vertex);
bool has_weights(const ExportJob& job, const FlatMesh& flat, const Batch& batch);

/// The UVs of a face, in a format that has only one set.
inline const Attribute<vec2>& only_uvs(const ExportJob& job, Index face) {
    return job.mesh.uv_set(only_uv_set(job, job.mesh.materials[face]));
}
inline vec2 only_uv(const ExportJob& job, Index corner) {
    return only_uvs(job, face_of(corner)).value_or(corner, vec2(0));
}

inline bool has_colors(const ExportJob& job) {
    return !job.thinness.empty() || !job.mesh.colors.empty();
}

/// As sRGB, or `linear`. Thinness is no colour, and is never converted.
vec4 color_of(const ExportJob& job, const FlatMesh& flat, Index vertex, bool linear);

/// Writes a position in the world, with `separator` between its numbers. Only a far one needs more digits than a float
/// has.
inline void format_position(fmt::appender out, vec3 position, dvec3 origin, char separator) {
    for (int axis = 0; axis < 3; ++axis) {
        if (origin == dvec3(0))
            fmt::format_to(out, FMT_COMPILE("{}"), position[axis]);
        else
            fmt::format_to(out, "{:.15g}", origin[axis] + position[axis]);
        if (axis < 2)
            *out = separator;
    }
}

/// Appends all that `write(i, out)` formats for each i from `first` on. Blocks are formatted on all cores.
template <class Write>
void append_each(std::string& text, Index first, Index count, const Task& task, Write write) {
    const auto format_block = [&](Index begin, Index end) {
        fmt::memory_buffer block;
        for (Index i = first + begin; i < first + end; ++i)
            write(i, fmt::appender(block));
        return block;
    };
    for (const fmt::memory_buffer& block : map_blocks(count, task, format_block))
        text.append(block.data(), block.size());
}

/// The model's own file comes first.
using Files = std::vector<OutputFile>;

/// For a model that was read from glTF.
Files edit_gltf(const ExportJob& job, const std::filesystem::path& path, Notes& notes, const Task& task);
Files write_glb(const ExportJob& job, const FlatMesh& flat, const std::filesystem::path& path, Notes& notes,
                const Task& task);
Files write_obj(const ExportJob& job, const FlatMesh& flat, const std::filesystem::path& path, Notes& notes,
                const Task& task);
Files write_json(const ExportJob& job, const FlatMesh& flat, const std::filesystem::path& path, Notes& notes,
                 const Task& task);

} // namespace tbn::writing
