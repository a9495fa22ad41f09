#include "meshproc/io/write/flat_mesh.hpp"

#include "meshproc/error.hpp"
#include "meshproc/io/read/far_objects.hpp"

#include <glm/gtc/color_space.hpp>

#include <map>

namespace tbn::writing {
namespace {

/// Fills the object's part of `faces`, by a counting sort. `batch_of_kind` is all `no_index` before and after.
std::vector<Batch> sort_by_material(const Mesh& mesh, const Object& object, bool splits_unmapped,
                                    std::vector<Index>& batch_of_kind, Array<Index>& faces) {
    const Index end = object.first_face + object.face_count;
    const auto batch_of = [&](Index face) -> Index& {
        return batch_of_kind[2 * mesh.materials[face] + (splits_unmapped && !mesh.uvs.has(3 * face) ? 1 : 0)];
    };
    std::vector<Batch> batches;
    for (Index face = object.first_face; face < end; ++face) {
        if (batch_of(face) == no_index) {
            batch_of(face) = count_of(batches);
            batches.push_back({.material = mesh.materials[face]});
        }
        ++batches[batch_of(face)].face_count;
    }
    for (Index next = object.first_face; Batch & batch : batches) {
        batch.first_face = next;
        next += std::exchange(batch.face_count, 0);
    }
    for (Index face = object.first_face; face < end; ++face) {
        Batch& batch = batches[batch_of(face)];
        faces[batch.first_face + batch.face_count++] = face;
    }
    for (const Batch& batch : batches)
        batch_of(faces[batch.first_face]) = no_index;
    return batches;
}

/// Numbers the vertices in the order of their first use, which suits a GPU's cache.
void number_vertices(FlatMesh& flat, Batch& batch, const Vertices& vertices, bool mirrors, Array<Index>& number_of) {
    batch.first_vertex = count_of(flat.sources);
    for (Index face = batch.first_face; face < batch.first_face + batch.face_count; ++face)
        for (Index k = 0; k < 3; ++k) {
            const Index source = vertices.index[3 * flat.faces[face] + (mirrors ? (3 - k) % 3 : k)];
            if (number_of[source] == no_index) {
                number_of[source] = count_of(flat.sources);
                flat.sources.push_back(source);
            }
            flat.indices[3 * face + k] = number_of[source];
        }
    batch.vertex_count = count_of(flat.sources) - batch.first_vertex;
}

} // namespace

FlatMesh flatten(const ExportJob& job, bool splits_unmapped, const std::string& where, const Task& task) {
    const Mesh& mesh = job.mesh;
    FlatMesh flat;
    flat.faces.resize(mesh.face_count());
    flat.indices.resize(mesh.corner_count());
    flat.sources.reserve(job.vertices.values.size());
    std::vector<Index> batch_of_kind(2 * job.model.materials.size(), no_index);
    Array<Index> number_of(job.vertices.values.size(), no_index);
    for (Index object = 0; object < mesh.objects.size(); ++object) {
        task.check();
        flat.batches.push_back(
            sort_by_material(mesh, mesh.objects[object], splits_unmapped, batch_of_kind, flat.faces));
        const Object& faces = mesh.objects[object];
        const Placement& placement = job.placements[object];
        flat.origins.push_back(
            is_far(mesh.positions.values, corners_of(mesh, faces), placement.matrix)
                ? local_origin(measure_faces(mesh, faces.first_face, faces.face_count, placement).bounds)
                : dvec3(0));
        for (Batch& batch : flat.batches.back())
            number_vertices(flat, batch, job.vertices, job.placements[object].mirrors, number_of);
    }

    // Skinned objects are all placed by one skeleton.
    if (!mesh.skin.empty())
        std::ranges::fill(flat.origins, dvec3(flat.origins[0]));

    flat.corners.resize(flat.sources.size());
    flat.positions.resize(flat.sources.size());
    flat.frames.resize(flat.sources.size());
    for_each_index(count_of(flat.sources), task, [&](Index vertex) {
        const Index corner = flat.corners[vertex] = job.vertices.values[flat.sources[vertex]].corner;
        const Index object = object_of_face(mesh, face_of(corner));
        const Placement& placement = job.placements[object];
        flat.positions[vertex] = place_exactly(placement, mesh.positions[corner]) - flat.origins[object];
        flat.frames[vertex] = place(placement, job.frames[corner]);
        if (!is_finite(flat.positions[vertex]))
            throw Error(where, "an object is scaled or moved beyond the range of numbers", "Reset its transform");
    });
    return flat;
}

vec4 color_of(const ExportJob& job, const FlatMesh& flat, Index vertex, bool linear) {
    if (!job.thinness.empty())
        return {vec3(glm::clamp(job.thinness[flat.sources[vertex]], 0.0F, 1.0F)), 1};
    const vec4 color = job.mesh.colors.value_or(flat.corners[vertex], vec4(1));
    if (linear == job.model.traits.has_linear_colors)
        return color;
    return glm::clamp(linear ? glm::convertSRGBToLinear(color) : glm::convertLinearToSRGB(color, 2.4F), 0.0F, 1.0F);
}

Batch span_of(std::span<const Batch> batches) {
    Batch whole = batches.front();
    whole.face_count = batches.back().first_face + batches.back().face_count - whole.first_face;
    whole.vertex_count = batches.back().first_vertex + batches.back().vertex_count - whole.first_vertex;
    return whole;
}

std::span<const Influence> influences_of(const ExportJob& job, const FlatMesh& flat, Index vertex) {
    const Mesh& mesh = job.mesh;
    return mesh.skin.empty() ? std::span<const Influence>() : mesh.skin.of(mesh.positions.index[flat.corners[vertex]]);
}

bool has_weights(const ExportJob& job, const FlatMesh& flat, const Batch& batch) {
    if (job.mesh.skin.empty() || job.bones == 0)
        return false;
    for (Index vertex = batch.first_vertex; vertex < batch.first_vertex + batch.vertex_count; ++vertex)
        if (std::ranges::any_of(influences_of(job, flat, vertex), [](Influence i) { return i.weight > 0; }))
            return true;
    return false;
}

} // namespace tbn::writing
