#include "tests/support/shapes.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <gtest/gtest.h>

namespace tbn::test {
namespace {

Thickness bake(const Mesh& mesh, const ThicknessOptions& options = {}) {
    return *Analyzer(as_model(mesh)).thickness({}, placements_of(mesh), options);
}

/// Two sheets, back to back and `gap` apart. The lower is wider, so rays from its rim miss.
Mesh slab(float gap) {
    Mesh mesh = make_surface(8, 17, [&](float u, float v) {
        const float along = std::round(v * 17);
        return along < 9 ? vec3(u * 8 - 4, along - 4, gap) : vec3(u * 16 - 7, 27 - 2 * along, 0);
    });
    std::vector<Index> index(mesh.positions.index.begin(), mesh.positions.index.end());
    index.erase(index.begin() + 8 * 8 * 6, index.begin() + 9 * 8 * 6);
    return make_mesh({mesh.positions.values.begin(), mesh.positions.values.end()}, index);
}

TEST(Thickness, MatchesShapesOfKnownThicknessAtAnyScale) {
    for (const float scale : {0.001F, 1.0F, 1000.0F})
        for (const int rays : {1, 4, 9})
            for (const auto& [mesh, truth] :
                 {std::pair{sphere(1.5F, 48), 3.0F}, {torus(3, 0.5F, 48), 1.0F}, {slab(0.25F), 0.25F}}) {
                const Thickness thickness = bake(scaled(mesh, scale), {.rays = rays});
                EXPECT_NEAR(thickness.thinnest / scale, truth, 0.02 * truth) << rays << " rays";
                EXPECT_NEAR(thickness.thickest / scale, truth, 0.02 * truth) << rays << " rays";
            }
}

TEST(Thickness, EvenShapeHasNoContrastAndNoRayLeaks) {
    const Thickness thickness = bake(torus(3, 0.5F, 48));
    EXPECT_EQ(thickness.misses, 0U);
    for (Index point = 0; point < count_of(thickness.value); ++point)
        ASSERT_EQ(thickness.thinness(point), 0.5F);
}

TEST(Thickness, MissesStayMarkedAndTakeTheirNeighboursValue) {
    const Thickness thickness = bake(slab(0.25F));
    EXPECT_EQ(thickness.measured.back(), Thickness::miss);
    EXPECT_NEAR(thickness.value.back(), 0.25, 1e-5);
}

TEST(Thickness, OpenSheetIsAllMissesAndThin) {
    const Thickness thickness = bake(mirrored_strip());
    EXPECT_EQ(thickness.misses, 6U);
    EXPECT_EQ(thickness.value, Array<float>(6, 0));
    EXPECT_EQ(thickness.thinness(0), 1);
}

TEST(Thickness, IsMeasuredInTheWorldAndWithinOneObject) {
    Mesh mesh = sphere(1, 16);
    const Mesh inner = sphere(0.25F, 16);
    const Index faces = mesh.face_count();
    for (const Index position : inner.positions.index)
        mesh.positions.index.push_back(count_of(mesh.positions.values) + position);
    mesh.positions.values.insert(mesh.positions.values.end(), inner.positions.values.begin(),
                                 inner.positions.values.end());
    mesh = make_mesh({mesh.positions.values.begin(), mesh.positions.values.end()},
                     {mesh.positions.index.begin(), mesh.positions.index.end()});
    mesh.objects = {{"outer", 0, faces, glm::scale(mat4(1), vec3(-2, 2, 2))}, {"inner", faces, faces}};
    const Thickness thickness = bake(mesh);
    EXPECT_NEAR(thickness.value.front(), 4, 0.04);
    EXPECT_NEAR(thickness.value.back(), 0.5, 0.005);
    EXPECT_LT(thickness.thinness(0), 0.01);
    EXPECT_GT(thickness.thinness(count_of(thickness.value) - 1), 0.99);
}

TEST(Picking, FollowsPlacementsAndSkipsRefusedFaces) {
    const Mesh mesh = cross_cube();
    const Shared<RayCaster> caster = Analyzer(as_model(mesh)).rays({});
    const std::vector placements{make_placement(glm::scale(glm::translate(mat4(1), {10, 0, 0}), {1, 1, -3}))};
    const Ray ray{{10.5F, 0.2F, 8}, {0, 0, -1}};
    const Hit near = caster->cast(ray, placements, [](Index) { return true; }).value_or(Hit{});
    EXPECT_NEAR(near.distance, 5, 1e-4);
    EXPECT_EQ(face_normal(mesh, near.face), vec3(0, 0, -1));
    EXPECT_NEAR(caster->cast(ray, placements, [&](Index face) { return face != near.face; }).value_or(Hit{}).distance,
                11, 1e-4);
    EXPECT_FALSE(caster->cast({{0, 0, 8}, {0, 0, -1}}, placements, [](Index) { return true; }));
}

} // namespace
} // namespace tbn::test
