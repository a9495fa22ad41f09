#include "meshproc/io/blender_mesh.hpp"

#include <algorithm>
#include <map>

namespace tbn {

PolygonMesh combine_indices(const PolygonMesh& mesh) {
    const auto index_at = [](const auto& attribute, Index corner) {
        return attribute.empty() ? no_index : attribute.index[corner];
    };
    const Array<Index>& positions = mesh.positions.index;
    // The corner that each vertex copies. A position that no corner uses keeps its place, and has none.
    Array<Index> source(positions.empty() ? 0 : std::ranges::max(positions) + 1, no_index);
    Array<Index> indices;
    std::map<std::array<Index, 3>, Index> vertex_of_key;
    for (Index corner = 0; corner < positions.size(); ++corner) {
        const Index position = positions[corner];
        const auto [entry, is_new] =
            vertex_of_key.try_emplace({position, index_at(mesh.normals, corner), index_at(mesh.uvs, corner)},
                                      source[position] == no_index ? position : count_of(source));
        if (is_new && entry->second == position)
            source[position] = corner;
        else if (is_new)
            source.push_back(corner);
        indices.push_back(entry->second);
    }

    const auto combine = [&]<class T>(const Attribute<T>& attribute) {
        Attribute<T> combined;
        if (attribute.empty())
            return combined;
        combined.index = indices;
        for (const Index corner : source)
            combined.values.push_back(corner == no_index ? T(0) : attribute.value_or(corner, T(0)));
        return combined;
    };
    PolygonMesh combined{combine(mesh.positions), combine(mesh.normals), combine(mesh.uvs), mesh.face_sizes};
    if (!mesh.skin.empty()) {
        Skin& skin = combined.skin;
        skin.first.push_back(0);
        for (Index vertex = 0; vertex < source.size(); ++vertex) {
            const auto influences = mesh.skin.of(source[vertex] == no_index ? vertex : positions[source[vertex]]);
            skin.influences.insert(skin.influences.end(), influences.begin(), influences.end());
            skin.first.push_back(count_of(skin.influences));
        }
    }
    return combined;
}

Mesh triangulate(PolygonMesh polygons) {
    Triangulation cut = triangulate(polygons.positions.values, polygons.positions.index, polygons.face_sizes);
    const auto on_triangles = [&]<class T>(Attribute<T>& attribute) {
        Attribute<T> result{std::move(attribute.values), Array<Index>(attribute.empty() ? 0 : cut.corners.size())};
        for (std::size_t corner = 0; corner < result.index.size(); ++corner)
            result.index[corner] = attribute.index[cut.corners[corner]];
        return result;
    };
    Mesh mesh;
    mesh.positions = on_triangles(polygons.positions);
    mesh.normals = on_triangles(polygons.normals);
    mesh.uvs = on_triangles(polygons.uvs);
    mesh.skin = std::move(polygons.skin);
    mesh.face_flags = std::move(cut.face_flags);
    mesh.materials.assign(mesh.face_count(), 0);
    mesh.smoothing.assign(mesh.face_count(), 1);
    mesh.objects.push_back({.face_count = mesh.face_count()});
    return mesh;
}

std::vector<Influence> strongest_influences(std::span<const Influence> influences, Index count) {
    std::vector<Influence> strongest(influences.begin(), influences.end());
    std::ranges::stable_sort(strongest, std::greater(), &Influence::weight);
    strongest.resize(count);
    return strongest;
}

Skin with_influences_per_vertex(const Skin& skin, Index count) {
    Skin fixed;
    for (Index position = 0; position < skin.first.size(); ++position) {
        fixed.first.push_back(position * count);
        if (position + 1 < skin.first.size())
            std::ranges::copy(strongest_influences(skin.of(position), count), std::back_inserter(fixed.influences));
    }
    return fixed;
}

} // namespace tbn
