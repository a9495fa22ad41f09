// Computes tangent frames in the plainest way, in doubles and with no regard for speed, and holds the real routine to
// the result.

#include "tests/support/shapes.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace tbn::test {
namespace {

dvec3 unit(dvec3 v) {
    return v / glm::length(v);
}

dvec3 flattened(dvec3 v, dvec3 normal) {
    return v - normal * dot(v, normal);
}

/// What one corner adds to its frame.
struct Part {
    dvec3 tangent, bitangent; ///< Weighted.
    dvec3 diagonal;           ///< Its face's unit T plus unit B.
    dvec3 face_normal;
    bool mirrored;
};

Part part_of(const Mesh& mesh, dvec3 normal, Index corner, Weighting weighting) {
    const dvec3 edge1 = dvec3(mesh.positions[next_corner(corner)]) - dvec3(mesh.positions[corner]);
    const dvec3 edge2 = dvec3(mesh.positions[previous_corner(corner)]) - dvec3(mesh.positions[corner]);
    const dvec2 step1 = mesh.uvs[next_corner(corner)] - mesh.uvs[corner];
    const dvec2 step2 = mesh.uvs[previous_corner(corner)] - mesh.uvs[corner];
    const double determinant = step1.x * step2.y - step2.x * step1.y;
    const dvec3 tangent = (edge1 * step2.y - edge2 * step1.y) / determinant;
    const dvec3 bitangent = (edge2 * step1.x - edge1 * step2.x) / determinant;
    Part part{tangent, bitangent, unit(tangent) + unit(bitangent), unit(cross(edge1, edge2)), determinant < 0};
    if (weighting == Weighting::uv_area) {
        const double weight = std::abs(determinant) * std::acos(dot(unit(edge1), unit(edge2)));
        part.tangent = unit(tangent) * weight;
        part.bitangent = unit(bitangent) * weight;
    } else if (weighting != Weighting::none) {
        const dvec3 flat1 = flattened(edge1, normal), flat2 = flattened(edge2, normal);
        const double size = weighting == Weighting::size ? glm::length(flat1) * glm::length(flat2) : 1;
        const double weight = size * std::acos(dot(unit(flat1), unit(flat2)));
        part.tangent = unit(flattened(tangent, normal)) * weight;
        part.bitangent = unit(flattened(bitangent, normal)) * weight;
    }
    return part;
}

/// Each corner's tangent, with w. Every face must have area in space and in UVs, and every edge at most two faces.
std::vector<vec4> plain_tangents(const Mesh& mesh, const Attribute<vec3>& normals, const TangentOptions& options) {
    const Index count = mesh.corner_count();
    std::vector<Part> parts;
    for (Index corner = 0; corner < count; ++corner)
        parts.push_back(part_of(mesh, normals[corner], corner, options.weighting));
    const auto alike = [&](Index a, Index b) {
        return mesh.positions[a] == mesh.positions[b] && normals[a] == normals[b] &&
               (!options.split_uv_seams || mesh.uvs[a] == mesh.uvs[b]) &&
               (!options.split_mirror || parts[a].mirrored == parts[b].mirrored);
    };
    const auto may_share = [&](Index a, Index b) {
        return alike(a, b) && (!options.split_fans || alike(next_corner(a), previous_corner(b)) ||
                               alike(previous_corner(a), next_corner(b)));
    };
    std::vector<Index> group(count);
    std::iota(group.begin(), group.end(), 0);
    for (Index a = 0; a < count; ++a)
        for (Index b = 0; b < a; ++b)
            if (group[a] != group[b] && may_share(a, b))
                std::ranges::replace(group, Index{group[a]}, Index{group[b]});

    // A frame is named by its first corner, whose part gathers those of the others.
    std::vector<Index> frame(count);
    std::vector<Part> sums = parts;
    for (Index corner = 0; corner < count; ++corner) {
        const auto passes = [&](Index first) {
            const dvec3 gathered = flattened(sums[first].tangent + sums[first].bitangent, parts[corner].face_normal);
            return !options.split_rotation || dot(unit(gathered), unit(parts[corner].diagonal)) >
                                                  std::cos(glm::radians(options.rotation_angle)) + 1e-4;
        };
        Index first = 0;
        while (first < corner && !(frame[first] == first && group[first] == group[corner] && passes(first)))
            ++first;
        frame[corner] = first;
        if (first != corner) {
            sums[first].tangent += parts[corner].tangent;
            sums[first].bitangent += parts[corner].bitangent;
        }
    }

    const bool by_angle = options.weighting == Weighting::angle || options.weighting == Weighting::size;
    std::vector<vec4> tangents;
    for (Index corner = 0; corner < count; ++corner) {
        const Part& sum = sums[frame[corner]];
        const dvec3 normal = normals[corner];
        const bool negative =
            by_angle && options.split_mirror ? sum.mirrored : dot(cross(sum.tangent, sum.bitangent), normal) < 0;
        tangents.emplace_back(unit(flattened(sum.tangent, normal)), negative ? -1 : 1);
    }
    return tangents;
}

/// A bent sheet with uneven UVs, on which some faces are cut loose, turned or mirrored.
Mesh patchwork(std::mt19937& random) {
    std::uniform_real_distribution<float> jitter(-0.03F, 0.03F);
    Mesh mesh =
        make_surface(5, 5, [&](float u, float v) { return vec3(u + jitter(random), v, u * v + jitter(random)); });
    for (vec2& uv : mesh.uvs.values)
        uv = {std::abs(uv.x - 0.6F) + jitter(random), uv.y + jitter(random)};
    for (Index face = 0; face < mesh.face_count(); face += 1 + static_cast<Index>(random() % 9))
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner) {
            const vec2 uv = mesh.uvs[corner];
            mesh.uvs.index[corner] = count_of(mesh.uvs.values);
            mesh.uvs.values.push_back(face % 2 == 0 ? vec2(0.6F * uv.x - uv.y, uv.x + 0.6F * uv.y) : uv + 1.0F);
        }
    return mesh;
}

TEST(Frames, MatchThePlainTwinUnderEveryWeightingAndRule) {
    for (unsigned seed = 0; seed < 64; ++seed) {
        std::mt19937 random(seed);
        Analyzer analyzer(as_model(patchwork(random)));
        Recipe recipe = recipe_for(*analyzer.model(), {});
        recipe.tangents = {
            static_cast<Weighting>(seed % 4), (seed & 4) != 0, (seed & 8) != 0, (seed & 16) != 0, (seed & 32) != 0, 70};
        const std::vector<vec4> expected =
            plain_tangents(analyzer.model()->mesh, *analyzer.normals(recipe), recipe.tangents);
        const Shared<Frames> frames = analyzer.frames(recipe);
        for (Index corner = 0; corner < count_of(expected); ++corner) {
            ASSERT_LT(degrees_between((*frames)[corner].tangent, expected[corner]), 0.05F) << seed << ", " << corner;
            ASSERT_EQ((*frames)[corner].sign, expected[corner].w) << seed << ", " << corner;
        }
    }
}

} // namespace
} // namespace tbn::test
