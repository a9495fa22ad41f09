#include "assets/maker/patches.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace tbn::maker {
namespace {

constexpr float grid = 1e4F; // Four decimals are written.

template <int N>
std::string numbers(const glm::vec<N, float>& v, std::string_view separator) {
    const glm::vec<N, float> rounded = glm::round(v * grid) / grid + 0.0F;
    return fmt::format("{:.4f}", fmt::join(&rounded.x, &rounded.x + N, separator));
}

std::string ase_mesh(const Shape& shape) {
    std::string positions, faces, uvs, uv_faces;
    for (std::size_t i = 0; i < shape.positions.size(); ++i)
        positions += fmt::format("\t\t\t*MESH_VERTEX {}\t{}\n", i, numbers(shape.positions[i], "\t"));
    for (std::size_t i = 0; i < shape.uvs.size(); ++i)
        uvs += fmt::format("\t\t\t*MESH_TVERT {}\t{}\t0.0000\n", i, numbers(shape.uvs[i], "\t"));
    int count = 0;
    for (const auto& [p, t, group] : shape.polygons)
        for (std::size_t k = 1; k + 1 < p.size(); ++k, ++count) {
            faces += fmt::format(
                "\t\t\t*MESH_FACE {}: A: {} B: {} C: {} AB: {:d} BC: 1 CA: {:d}\t*MESH_SMOOTHING {}\t*MESH_MTLID 0\n",
                count, p[0], p[k], p[k + 1], k == 1, k + 2 == p.size(), group);
            uv_faces += fmt::format("\t\t\t*MESH_TFACE {}\t{}\t{}\t{}\n", count, t[0], t[k], t[k + 1]);
        }
    return fmt::format(
        "\t*MESH {{\n\t\t*TIMEVALUE 0\n\t\t*MESH_NUMVERTEX {0}\n\t\t*MESH_NUMFACES {1}\n\t\t*MESH_VERTEX_LIST "
        "{{\n{2}\t\t}}\n"
        "\t\t*MESH_FACE_LIST {{\n{3}\t\t}}\n\t\t*MESH_NUMTVERTEX {4}\n\t\t*MESH_TVERTLIST {{\n{5}\t\t}}\n"
        "\t\t*MESH_NUMTVFACES {1}\n\t\t*MESH_TFACELIST {{\n{6}\t\t}}\n\t}}\n",
        shape.positions.size(), count, positions, faces, shape.uvs.size(), uvs, uv_faces);
}

template <class Value>
std::string json_attribute(const std::vector<int>& indices, const std::vector<Value>& values) {
    std::vector<std::string> data;
    data.reserve(values.size());
    for (const Value& value : values)
        data.push_back(numbers(value, ","));
    return fmt::format(R"({{"indices": [{}], "attribute": {{"data": [{}], "attribute_size": {}}}}})",
                       fmt::join(indices, ","), fmt::join(data, ","), Value::length());
}

} // namespace

void add_patch(Shape& shape, ivec2 steps, int group, const std::function<vec3(vec2)>& position_at,
               const std::function<vec2(vec2)>& uv_at) {
    const auto first_uv = static_cast<int>(shape.uvs.size());
    std::vector<int> position_of;
    for (int y = 0; y <= steps.y; ++y)
        for (int x = 0; x <= steps.x; ++x) {
            const vec2 at = vec2(x, y) / vec2(steps);
            const vec3 position = position_at(at);
            const std::array key{std::lround(position.x * grid), std::lround(position.y * grid),
                                 std::lround(position.z * grid)};
            const auto [known, is_new] =
                shape.known_positions.try_emplace(key, static_cast<int>(shape.positions.size()));
            if (is_new)
                shape.positions.push_back(position);
            position_of.push_back(known->second);
            shape.uvs.push_back(uv_at(at));
        }
    for (int y = 0; y < steps.y; ++y)
        for (int x = 0; x < steps.x; ++x) {
            Polygon polygon{{}, {}, group};
            const int first = y * (steps.x + 1) + x;
            for (const int node : {first, first + 1, first + steps.x + 2, first + steps.x + 1})
                if (const int position = position_of[static_cast<std::size_t>(node)];
                    std::ranges::count(polygon.positions, position) == 0) {
                    polygon.positions.push_back(position);
                    polygon.uvs.push_back(first_uv + node);
                }
            shape.polygons.push_back(polygon);
        }
}

std::string as_ase(const std::vector<Shape>& shapes, const std::vector<std::pair<std::string, vec3>>& materials) {
    std::string text =
        fmt::format("*3DSMAX_ASCIIEXPORT\t200\n*COMMENT \"tbnscope sample\"\n*MATERIAL_LIST {{\n\t*MATERIAL_COUNT {}\n",
                    materials.size());
    for (std::size_t i = 0; i < materials.size(); ++i)
        text += fmt::format("\t*MATERIAL {} {{\n\t\t*MATERIAL_NAME \"{}\"\n\t\t*MATERIAL_DIFFUSE {}\n\t}}\n", i,
                            materials[i].first, numbers(materials[i].second, "\t"));
    text += "}\n";
    for (const Shape& shape : shapes)
        text += fmt::format("*GEOMOBJECT {{\n\t*NODE_NAME \"{}\"\n{}\t*MATERIAL_REF {}\n}}\n", shape.name,
                            ase_mesh(shape), shape.material);
    return text;
}

std::string as_obj(const Shape& shape, const std::string& material) {
    std::string text = "# tbnscope sample\n" + (material.empty() ? "" : fmt::format("mtllib {}.mtl\n", material)) +
                       fmt::format("o {}\n", shape.name);
    for (const vec3 position : shape.positions)
        text += fmt::format("v {}\n", numbers(position, " "));
    for (const vec2 uv : shape.uvs)
        text += fmt::format("vt {}\n", numbers(uv, " "));
    text += material.empty() ? "s 1\n" : fmt::format("usemtl {}\ns 1\n", material);
    for (const Polygon& polygon : shape.polygons) {
        text += "f";
        for (std::size_t k = 0; k < polygon.positions.size(); ++k)
            text += fmt::format(" {}/{}", polygon.positions[k] + 1, polygon.uvs[k] + 1);
        text += "\n";
    }
    return text;
}

std::string as_blender_json(const Shape& shape, const std::string& armature,
                            const std::function<std::vector<float>(vec3)>& weights_at) {
    std::vector<int> positions, uvs;
    std::vector<std::size_t> sizes, counts, bones;
    std::vector<float> weights;
    for (const Polygon& polygon : shape.polygons) {
        positions.insert(positions.end(), polygon.positions.begin(), polygon.positions.end());
        uvs.insert(uvs.end(), polygon.uvs.begin(), polygon.uvs.end());
        sizes.push_back(polygon.positions.size());
    }
    for (const vec3 position : shape.positions) {
        const std::vector<float> all = weights_at(position);
        counts.push_back(0);
        for (std::size_t bone = 0; bone < all.size(); ++bone)
            if (all[bone] > 0) {
                bones.push_back(bone);
                weights.push_back(all[bone]);
                ++counts.back();
            }
    }
    return fmt::format(
        R"({{"name": "{}", "armature_name": "{}", "materials": {{}}, "custom_properties": {{}}, "attribs": {{
"vertices_in_each_face": [{}],
"positions": {},
"uvs": {},
"bone_influences": {{"bones_per_vertex": {{"NonUniform": [{}]}}, "bone_indices": [{}], "bone_weights": [{:.4f}]}}
}}}}
)",
        shape.name, armature, fmt::join(sizes, ","), json_attribute(positions, shape.positions),
        json_attribute(uvs, shape.uvs), fmt::join(counts, ","), fmt::join(bones, ","), fmt::join(weights, ","));
}

} // namespace tbn::maker
