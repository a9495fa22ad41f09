#pragma once
// Meshes built from grids, and their text in each format.

#include "meshproc/geometry.hpp"

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace tbn::maker {

struct Polygon {
    std::vector<int> positions;
    std::vector<int> uvs;
    int group;
};

struct Shape {
    std::string name;
    int material = 0;
    std::vector<vec3> positions{};
    std::vector<vec2> uvs{};
    std::vector<Polygon> polygons{};
    std::map<std::array<long, 3>, int> known_positions{};
};

/// Adds a grid of quads over s and t from 0 to 1, which faces the side from which s turns counter-clockwise to t. Equal
/// positions are shared, and a quad with two of them becomes a triangle.
void add_patch(Shape& shape, ivec2 steps, int group, const std::function<vec3(vec2)>& position_at,
               const std::function<vec2(vec2)>& uv_at);

std::string as_ase(const std::vector<Shape>& shapes, const std::vector<std::pair<std::string, vec3>>& materials);
/// `material` names both the material and its library, or is empty.
std::string as_obj(const Shape& shape, const std::string& material);
/// `weights_at` gives each bone's weight at a position.
std::string as_blender_json(const Shape& shape, const std::string& armature,
                            const std::function<std::vector<float>(vec3)>& weights_at);

} // namespace tbn::maker
