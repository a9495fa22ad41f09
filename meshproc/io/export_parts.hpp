#pragma once
// What the three writers share: the mesh as one buffer of vertices, and the maps as files.

#include "meshproc/io/export.hpp"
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
    Array<vec3> positions;
    Array<Frame> frames;
};

/// Throws `Error` if a placement carries a position out of the range of floats.
FlatMesh flatten(const ExportJob& job, const std::string& where, const Task& task);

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

inline bool has_colors(const ExportJob& job) {
    return !job.thinness.empty() || !job.mesh.colors.empty();
}

inline vec4 color_of(const ExportJob& job, const FlatMesh& flat, Index vertex) {
    return job.thinness.empty() ? job.mesh.colors.value_or(flat.corners[vertex], vec4(1))
                                : vec4(vec3(glm::clamp(job.thinness[flat.sources[vertex]], 0.0F, 1.0F)), 1);
}

struct EncodedImage {
    std::string name;      ///< With no folder or extension.
    std::string extension; ///< That of the format that the bytes are really in.
    std::string bytes;
};

struct EncodedMaps {
    std::vector<EncodedImage> images;
    std::vector<Index> color;  ///< The image of each material, or `no_index`.
    std::vector<Index> normal; ///< The same. These images are green up.
};

/// An image keeps its file's bytes if those still decode to it. Otherwise it becomes a PNG. `for_gltf` allows only PNG
/// and JPEG; without it, colour maps that need a second UV set are left out.
EncodedMaps encode_maps(const ExportJob& job, bool for_gltf, const Task& task);

/// With all but letters, digits and a few harmless marks replaced, so that any system and any OBJ reader takes it.
std::string portable_name(std::string_view name);

/// Moves the images into `files`, to lie beside `path` under names that start with its own. Returns those names.
std::vector<std::string> add_image_files(std::vector<OutputFile>& files, EncodedMaps& maps,
                                         const std::filesystem::path& path);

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
using Notes = std::vector<std::string>;

Files write_glb(const ExportJob& job, const FlatMesh& flat, const std::filesystem::path& path, Notes& notes,
                const Task& task);
Files write_obj(const ExportJob& job, const FlatMesh& flat, const std::filesystem::path& path, Notes& notes,
                const Task& task);
Files write_json(const ExportJob& job, const FlatMesh& flat, const std::filesystem::path& path, Notes& notes,
                 const Task& task);

} // namespace tbn::writing
