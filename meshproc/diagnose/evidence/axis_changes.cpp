#include "meshproc/diagnose/axis_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

namespace tbn {

std::span<const mat3> axis_changes() {
    static const std::vector<mat3> all = [] {
        std::vector<mat3> changes;
        std::array order{0, 1, 2};
        do {
            for (int signs = 0; signs < 8; ++signs) {
                mat3& change = changes.emplace_back(0);
                for (int axis = 0; axis < 3; ++axis)
                    change[axis][order[std::size_t(axis)]] = (signs >> axis & 1) != 0 ? -1 : 1;
            }
        } while (std::ranges::next_permutation(order).found);
        return changes;
    }();
    return all;
}

std::string describe_axis_change(const mat3& change) {
    std::array<std::string, 3> parts;
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            if (change[column][row] != 0)
                parts[std::size_t(row)] = fmt::format("{}{}", change[column][row] < 0 ? "-" : "", "xyz"[column]);
    const vec3 kept(change[0][0], change[1][1], change[2][2]);
    const float trace = kept.x + kept.y + kept.z;
    const bool mirrors = glm::determinant(change) < 0;
    const bool diagonal = kept.x * kept.y * kept.z != 0;
    const auto axis_with = [&](float value) { return kept.x == value ? 'X' : kept.y == value ? 'Y' : 'Z'; };
    std::string name = mirrors ? "a mirror" : "a rotation";
    if (diagonal)
        name = trace == -3 ? "a reversal"
               : mirrors   ? fmt::format("a mirror along {}", axis_with(-1))
                           : fmt::format("a half turn about {}", axis_with(1));
    else if (trace == 1)
        name = mirrors ? "a mirror that exchanges two axes" : fmt::format("a quarter turn about {}", axis_with(1));
    return fmt::format("{}, from (x, y, z) to ({}, {}, {}){}", name, parts[0], parts[1], parts[2],
                       kept == vec3(1, 0, 0) ? ", as between Z up and Y up" : "");
}

} // namespace tbn
