#include "tests/support/shapes.hpp"

#include <map>
#include <random>

namespace tbn::test {
namespace {

void add_quad(std::vector<Index>& index, Index a, Index b, Index c, Index d) {
    index.insert(index.end(), {a, b, c, a, c, d});
}

/// Exactly the same at 0 and 1.
vec2 on_circle(float turns) {
    const float angle = 2 * pi * glm::fract(turns);
    return {std::cos(angle), std::sin(angle)};
}

} // namespace

Mesh make_mesh(const std::vector<vec3>& positions, const std::vector<Index>& position_index,
               const std::vector<vec2>& uvs, const std::vector<Index>& uv_index) {
    Mesh mesh;
    mesh.positions = {{positions.begin(), positions.end()}, {position_index.begin(), position_index.end()}};
    mesh.uvs = {{uvs.begin(), uvs.end()}, {uv_index.begin(), uv_index.end()}};
    mesh.materials.assign(mesh.face_count(), 0);
    mesh.smoothing.assign(mesh.face_count(), 1);
    mesh.face_flags.assign(mesh.face_count(), 0);
    mesh.objects = {{.name = "shape", .face_count = mesh.face_count(), .smoothing = Smoothing::groups}};
    return mesh;
}

Mesh make_surface(Index columns, Index rows, const std::function<vec3(float u, float v)>& position_at) {
    std::vector<vec3> positions;
    std::vector<vec2> uvs;
    std::vector<Index> position_of_uv, position_index, uv_index;
    std::map<std::array<float, 3>, Index> known;
    for (Index row = 0; row <= rows; ++row)
        for (Index column = 0; column <= columns; ++column) {
            const vec2 uv = uvs.emplace_back(vec2(column, row) / vec2(columns, rows));
            const vec3 at = position_at(uv.x, uv.y);
            const auto [found, is_new] = known.try_emplace({at.x, at.y, at.z}, count_of(positions));
            if (is_new)
                positions.push_back(at);
            position_of_uv.push_back(found->second);
            if (const Index last = count_of(uvs) - 1; row > 0 && column > 0)
                add_quad(uv_index, last - columns - 2, last - columns - 1, last, last - 1);
        }
    position_index.reserve(uv_index.size());
    for (const Index uv : uv_index)
        position_index.push_back(position_of_uv[uv]);
    Mesh mesh = make_mesh(positions, position_index, uvs, uv_index);
    for (Index face = 0; face < mesh.face_count(); face += 2) {
        mesh.face_flags[face] = face_flag::starts_quad | face_flag::hidden_edge(2);
        mesh.face_flags[face + 1] = face_flag::hidden_edge(0);
    }
    return mesh;
}

Mesh mirrored_strip() {
    Mesh mesh = make_surface(2, 1, [](float u, float v) { return vec3(2 * u, v, 0); });
    for (vec2& uv : mesh.uvs.values)
        uv.x = 1 - std::abs(2 * uv.x - 1);
    return mesh;
}

Mesh cross_cube() {
    const std::vector<vec3> positions{{-1, -1, 1},  {1, -1, 1},  {1, 1, 1},  {-1, 1, 1},
                                      {-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}};
    struct Side {
        std::array<Index, 4> corners;
        vec2 cell;
    };
    const std::array<Side, 6> sides{{{{4, 0, 3, 7}, {0, 1}},
                                     {{0, 1, 2, 3}, {1, 1}},
                                     {{1, 5, 6, 2}, {2, 1}},
                                     {{5, 4, 7, 6}, {3, 1}},
                                     {{3, 2, 6, 7}, {1, 2}},
                                     {{4, 5, 1, 0}, {1, 0}}}};
    std::vector<vec2> uvs;
    std::vector<Index> position_index, uv_index;
    for (const auto& [corners, cell] : sides) {
        add_quad(position_index, corners[0], corners[1], corners[2], corners[3]);
        add_quad(uv_index, count_of(uvs), count_of(uvs) + 1, count_of(uvs) + 2, count_of(uvs) + 3);
        for (const vec2 offset : {vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 1)})
            uvs.push_back((cell + offset) / 4.0F);
    }
    return make_mesh(positions, position_index, uvs, uv_index);
}

Mesh sphere(float radius, Index segments) {
    return make_surface(2 * segments, segments, [&](float u, float v) {
        const vec2 ring = on_circle(u) * (v == 1 ? 0 : std::sin(pi * v));
        return vec3(ring.x, -std::cos(pi * v), -ring.y) * radius;
    });
}

Mesh torus(float major_radius, float minor_radius, Index segments) {
    return make_surface(2 * segments, segments, [&](float u, float v) {
        const vec2 tube = on_circle(v) * minor_radius;
        const vec2 ring = on_circle(u) * (major_radius + tube.x);
        return vec3(ring.x, tube.y, -ring.y);
    });
}

Mesh random_soup(unsigned seed, Index faces) {
    std::mt19937 random(seed);
    const auto below = [&](Index limit) { return static_cast<Index>(random() % limit); };
    const auto step = [&](Index limit) { return static_cast<float>(below(limit)); };
    std::vector<vec3> positions(faces / 3 + 4);
    std::vector<vec2> uvs(6);
    for (vec3& position : positions)
        position = {step(faces / 30 + 3), step(4), step(3)};
    for (vec2& uv : uvs)
        uv = {step(4) / 4, step(4) / 4};
    std::vector<Index> position_index, uv_index;
    for (Index face = 0; face < faces; ++face)
        for (Index k = 0, near = below(count_of(positions) - 3); k < 3; ++k) {
            position_index.push_back(near + below(4));
            uv_index.push_back((position_index.back() + (below(8) == 0 ? 1 : 0)) % count_of(uvs));
        }
    Mesh mesh = make_mesh(positions, position_index, uvs, uv_index);
    for (Index face = 0; face < faces; ++face) {
        mesh.smoothing[face] = below(4);
        mesh.materials[face] = below(10) / 9;
    }
    mesh.objects[0].smoothing = static_cast<Smoothing>(seed % 4);
    return mesh;
}

Mesh scaled(Mesh mesh, float factor) {
    for (vec3& position : mesh.positions.values)
        position *= factor;
    return mesh;
}

Shared<Model> as_model(Mesh mesh) {
    Model model;
    model.path = "shape.obj";
    model.format = "obj";
    model.materials.resize(*std::ranges::max_element(mesh.materials) + 1);
    model.mesh = std::move(mesh);
    return std::make_shared<const Model>(std::move(model));
}

Recipe recipe_for(const Model& model, const Pipeline& pipeline) {
    return resolve(pipeline, model, Textures(model.materials.size()));
}

} // namespace tbn::test
