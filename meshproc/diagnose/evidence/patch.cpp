#include "meshproc/diagnose/evidence/patch.hpp"

namespace tbn {
namespace {

void sort_distinct(std::vector<Index>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

Index place_in(const std::vector<Index>& sorted, Index item) {
    return static_cast<Index>(std::ranges::lower_bound(sorted, item) - sorted.begin());
}

} // namespace

Index Patch::corner_of(Index source_corner) const {
    return 3 * place_in(source_faces, face_of(source_corner)) + source_corner % 3;
}

std::vector<Index> faces_around(const Topology& topology, std::vector<Index> points) {
    sort_distinct(points);
    std::vector<Index> faces;
    for (const Index point : points)
        std::ranges::transform(topology.star(point), std::back_inserter(faces), face_of);
    sort_distinct(faces);
    return faces;
}

Patch cut_patch(const Mesh& mesh, const Attribute<vec3>& normals, std::vector<Index> faces) {
    Mesh cut;
    cut.positions = cut_attribute(mesh.positions, faces);
    cut.uvs = cut_attribute(mesh.uvs, faces);
    cut.normals = cut_attribute(normals, faces);
    cut.tangents = cut_attribute(mesh.tangents, faces);
    cut.bitangents = cut_attribute(mesh.bitangents, faces);
    cut.smoothing.assign(faces.size(), 1);
    cut.face_flags.assign(faces.size(), 0);
    Index object_end = 0;
    for (Index i = 0; i < count_of(faces); ++i) {
        cut.materials.push_back(mesh.materials[faces[i]]);
        if (faces[i] >= object_end) {
            const Object& object = mesh.objects[object_of_face(mesh, faces[i])];
            object_end = object.first_face + object.face_count;
            cut.objects.push_back({.first_face = i, .smoothing = Smoothing::crease_by_value});
        }
        ++cut.objects.back().face_count;
    }
    return {std::move(cut), std::move(faces)};
}

std::vector<Frames> preset_frames(const Patch& patch, std::span<const Preset> presets, const Task& task) {
    const Topology topology = build_topology(patch.mesh, task);
    std::vector<Frames> frames;
    for (const Preset preset : presets) {
        TangentOptions options = preset_options(preset);
        options.own_bitangent |= options.stored && !patch.mesh.bitangents.empty();
        frames.push_back(compute_frames(patch.mesh, topology, patch.mesh.normals, options, task));
    }
    return frames;
}

} // namespace tbn
