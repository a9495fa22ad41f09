// Normals, edges, seams, charts, quads, placement and comparison.

#include "meshproc/compare.hpp"
#include "meshproc/normals.hpp"
#include "meshproc/recut.hpp"
#include "tests/support/shapes.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <gtest/gtest.h>

namespace tbn::test {
namespace {

Attribute<vec3> normals_of(const Mesh& mesh, const NormalOptions& options = {}) {
    return corner_normals(mesh, build_topology(mesh), options);
}

/// Three faces around the origin, facing +Z, +X and +Y. Corners 0, 3 and 6 lie on it.
Mesh box_corner(Smoothing kind, const Array<std::uint32_t>& values) {
    Mesh mesh = make_mesh({{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {0, 1, 2, 0, 2, 3, 0, 3, 1});
    mesh.objects[0].smoothing = kind;
    mesh.smoothing = values;
    return mesh;
}

TEST(Normals, AngleWeightsIgnoreHowFacesAreCut) {
    const Mesh cube = cross_cube();
    const Attribute<vec3> normals = normals_of(cube);
    for (Index corner = 0; corner < cube.corner_count(); ++corner)
        EXPECT_LT(degrees_between(normals[corner], cube.positions[corner]), 0.001);
}

TEST(Normals, MasksMergeTransitivelyAndGroupsByEquality) {
    EXPECT_LT(degrees_between(normals_of(box_corner(Smoothing::masks, {1, 3, 2}))[0], {1, 1, 1}), 0.001);
    EXPECT_EQ(normals_of(box_corner(Smoothing::groups, {1, 3, 2}))[0], vec3(0, 0, 1));
    EXPECT_LT(degrees_between(normals_of(box_corner(Smoothing::groups, {3, 3, 0}))[0], {1, 0, 1}), 0.001);
    EXPECT_EQ(normals_of(box_corner(Smoothing::groups, {0, 0, 0}))[3], vec3(1, 0, 0));
}

TEST(Normals, CreaseAngleAppliesWithoutSmoothingData) {
    const Mesh mesh = box_corner(Smoothing::crease, {0, 0, 0});
    EXPECT_EQ(normals_of(mesh, {.crease_angle = 90})[0], vec3(0, 0, 1));
    EXPECT_LT(degrees_between(normals_of(mesh, {.crease_angle = 91})[0], {1, 1, 1}), 0.001);
}

TEST(Normals, CoincidentPositionsAreSmoothedOnlyWithTheSplitOff) {
    Mesh mesh = box_corner(Smoothing::groups, {1, 1, 1});
    mesh.positions.values.emplace_back(0, 0, 0);
    mesh.positions.index[0] = 4;
    EXPECT_EQ(normals_of(mesh)[0], vec3(0, 0, 1));
    EXPECT_LT(degrees_between(normals_of(mesh, {.split = false})[0], {1, 1, 1}), 0.001);
}

TEST(Normals, StoredOnesAreUsedWhereTheFileHasThem) {
    Mesh mesh = box_corner(Smoothing::groups, {0, 0, 0});
    mesh.normals = {{{0, -1, 0}}, Array<Index>(9, no_index)};
    mesh.normals.index[0] = 0;
    EXPECT_EQ(normals_of(mesh)[0], vec3(0, -1, 0));
    EXPECT_EQ(normals_of(mesh)[1], vec3(0, 0, 1));
    EXPECT_EQ(normals_of(mesh, {.source = NormalSource::computed})[0], vec3(0, 0, 1));
}

TEST(Edges, PairsAreMutualAndCrowdedEdgesAreListedOnce) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        const Mesh mesh = random_soup(seed, seed < 4 ? 200 : 3000);
        const Edges edges = find_edges(mesh, build_topology(mesh));
        for (Index corner = 0; corner < mesh.corner_count(); ++corner)
            if (const Index opposite = edges.opposite[corner]; opposite != no_index) {
                ASSERT_EQ(edges.opposite[opposite], corner);
                ASSERT_EQ(mesh.positions[opposite], mesh.positions[next_corner(corner)]);
            }
    }
    const Mesh fins = make_mesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
                                {0, 1, 2, 1, 0, 3, 0, 1, 4, 1, 0, 5});
    EXPECT_EQ(find_edges(fins, build_topology(fins)).non_manifold, std::vector<Index>{0});
}

std::vector<std::string_view> seam_names(const Mesh& mesh, const Pipeline& pipeline) {
    Analyzer analyzer(as_model(mesh));
    const auto seams = analyzer.seams(recipe_for(*analyzer.model(), pipeline));
    std::vector<std::string_view> names;
    for (const Seam& seam : *seams)
        for (const SplitRow& row : split_table())
            if (seam.reasons.has(row.reason))
                names.push_back(row.name);
    return names;
}

TEST(Seams, NameTheirReason) {
    using Names = std::vector<std::string_view>;
    EXPECT_EQ(seam_names(mirrored_strip(), {.tangents = Preset::crytek}), Names{"mirror"});
    EXPECT_EQ(seam_names(mirrored_strip(), {.tangents = Preset::crytek, .split_mirror = false}), Names{"rotation"});
    EXPECT_EQ(seam_names(mirrored_strip(), {.tangents = Preset::lengyel}), Names{"unsplit_mirror"});
    EXPECT_EQ(seam_names(cross_cube(), {.tangents = Preset::mikktspace}), Names(7, "uv_seam"));
    EXPECT_EQ(seam_names(box_corner(Smoothing::groups, {1, 1, 2}), {}), Names(2, "smoothing"));
}

TEST(Charts, AreTheConnectedPiecesOfTheLayout) {
    const auto charts_of = [](const Mesh& mesh) { return Analyzer(as_model(mesh)).charts({})->charts; };
    EXPECT_EQ(charts_of(cross_cube()).size(), 1U);
    EXPECT_EQ(charts_of(sphere(1, 200)).size(), 1U); // Collapsed faces at the poles, and more than one block.
    EXPECT_EQ(charts_of(box_corner(Smoothing::groups, {1, 1, 1})).size(), 0U);
    EXPECT_FLOAT_EQ(charts_of(mirrored_strip()).at(0).uv_area, 2);
    const auto quad_with = [](float v) {
        return make_mesh({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {0, 1, 2, 0, 2, 3},
                         {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {1, v}}, {0, 1, 2, 0, 4, 3});
    };
    EXPECT_EQ(charts_of(quad_with(std::nextafter(1.0F, 0.0F))).size(), 1U);
    EXPECT_EQ(charts_of(quad_with(0.999F)).size(), 2U);
    Mesh cut = cross_cube();
    for (Index i = 0; i < 4; ++i)
        cut.uvs.values[i].y += 0.5F;
    EXPECT_EQ(charts_of(cut).size(), 2U);
}

TEST(Recut, TurnsTheDiagonalAndKeepsTheWinding) {
    const Mesh quad = make_surface(1, 1, [](float u, float v) { return vec3(u + v, v, 0); });
    EXPECT_FALSE(recut(quad, Diagonal::first));
    const Mesh second = recut(quad, Diagonal::second).value_or(quad);
    EXPECT_EQ(on_face(second.uvs, 0), (std::array{vec2(1, 0), vec2(1, 1), vec2(0, 1)}));
    EXPECT_EQ(face_normal(second, 1), vec3(0, 0, 1));
    EXPECT_TRUE(recut(quad, Diagonal::shortest) == second);
    EXPECT_FALSE(recut(second, Diagonal::shortest));
}

TEST(Placement, MirrorsAndStretchesFramesAsEnginesDo) {
    const float half = std::sqrt(0.5F);
    const Frame frame{{half, -half, 0}, {0, 0, -1}, {half, half, 0}, 1, false, false, 0};
    const Frame placed = place(make_placement(glm::scale(mat4(1), {-2, 1, 1})), frame);
    EXPECT_LT(degrees_between(placed.tangent, {-2, -1, 0}), 0.001);
    EXPECT_LT(degrees_between(placed.normal, {-1, 2, 0}), 0.001);
    EXPECT_EQ(placed.sign, -1);
    EXPECT_LT(degrees_between(-cross(placed.normal, placed.tangent), placed.bitangent), 0.001);
    EXPECT_NEAR(glm::length(place(make_placement(mat4(0)), frame).normal), 1, 1e-5);
}

TEST(Difference, IsZeroForEqualPipelinesAndTheKnownAngleOtherwise) {
    Image tilted = make_image(1, 1, 16); // 30 degrees toward +B.
    tilted.set_texel(0, 0, vec4(vec3(0, 0.5F, std::sqrt(0.75F)) * 0.5F + 0.5F, 1));
    const Textures maps{{.image = std::make_shared<Image>(tilted)}};
    Analyzer analyzer(as_model(mirrored_strip()));
    const auto difference = [&](const Pipeline& b) {
        const Recipe recipe_a = recipe_for(*analyzer.model(), {.tangents = Preset::mikktspace});
        const Recipe recipe_b = recipe_for(*analyzer.model(), b);
        return measure_difference(
            {*analyzer.mesh(recipe_a.diagonal), *analyzer.frames(recipe_a), maps, recipe_a.decoding},
            {*analyzer.mesh(recipe_b.diagonal), *analyzer.frames(recipe_b), maps, recipe_b.decoding},
            placements_of(analyzer.model()->mesh));
    };
    EXPECT_EQ(difference({.tangents = Preset::mikktspace}).max, 0);
    EXPECT_LT(difference({.tangents = Preset::mikktspace, .diagonal = Diagonal::second}).max, 0.001);
    EXPECT_NEAR(difference({.tangents = Preset::mikktspace, .green = Green::down}).mean, 60, 0.01);
    const Difference half = difference({.tangents = Preset::mikktspace, .fault = Fault::ignore_sign});
    EXPECT_NEAR(half.mean, 30, 0.01);
    EXPECT_NEAR(half.p99, 60, 0.01);
}

} // namespace
} // namespace tbn::test
