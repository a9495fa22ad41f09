#include "meshproc/io/read/stand_in.hpp"

#include "meshproc/io/image_file.hpp"
#include "meshproc/text.hpp"

namespace tbn {
namespace {

struct Place {
    vec3 position, normal;
};

/// A grid of quads over the unit square of UVs, stretched by `repeats`.
Mesh make_sheet(std::string name, Index columns, Index rows, vec2 repeats, const std::function<Place(vec2)>& place_at) {
    Mesh mesh;
    for (Index row = 0; row <= rows; ++row)
        for (Index column = 0; column <= columns; ++column) {
            const vec2 at = vec2(column, row) / vec2(columns, rows);
            mesh.positions.values.push_back(place_at(at).position);
            mesh.normals.values.push_back(place_at(at).normal);
            mesh.uvs.values.push_back(at * repeats);
            if (const Index first = row * (columns + 1) + column; row < rows && column < columns)
                mesh.positions.index.insert(mesh.positions.index.end(), {first, first + 1, first + columns + 2, first,
                                                                         first + columns + 2, first + columns + 1});
        }
    mesh.uvs.index = mesh.normals.index = mesh.positions.index;
    mesh.materials.assign(mesh.face_count(), 0);
    mesh.smoothing.assign(mesh.face_count(), 1);
    for (Index quad = 0; quad < columns * rows; ++quad)
        mesh.face_flags.insert(mesh.face_flags.end(), {face_flag::hidden_edge(2), face_flag::hidden_edge(0)});
    mesh.objects.push_back({.name = std::move(name), .face_count = mesh.face_count(), .smoothing = Smoothing::groups});
    return mesh;
}

} // namespace

RawModel read_map_alone(const std::filesystem::path& path) {
    const std::string name = utf8(path.filename());
    const vec2 size = probe_image(view_of(read_file(path)), printable(utf8(path))).size;
    const vec2 half = size / std::max(size.x, size.y);
    std::vector<Mesh> meshes;
    meshes.push_back(make_sheet("tile", 1, 1, vec2(1), [&](vec2 at) {
        return Place{vec3((2.0F * at - 1.0F) * half - vec2(half.x + 0.1F, 0), 0), {0, 0, 1}};
    }));
    meshes.push_back(make_sheet("ball", 64, 32, {2, 1}, [](vec2 at) {
        const float around = 2 * pi * (at.x - 0.25F), up = pi * (0.998F * at.y - 0.499F); // Just short of the poles.
        const vec3 normal(std::sin(around) * std::cos(up), std::sin(up), std::cos(around) * std::cos(up));
        return Place{normal + vec3(1.1F, 0, 0), normal};
    }));
    RawModel raw;
    raw.model.mesh = join_objects(std::move(meshes), {});
    raw.model.format = "image";
    raw.model.is_stand_in = true;
    raw.materials.emplace_back().material = {.name = "map", .normal_map = MapBinding{{name}}};
    return raw;
}

} // namespace tbn
