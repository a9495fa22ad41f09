#include "meshproc/analyzer.hpp"
#include "meshproc/placement.hpp"
#include "tests/io/helpers.hpp"

namespace tbn::test {
namespace {

std::string scene() {
    return seed("fbx/scene.fbx");
}

template <class Number>
std::string bytes_of(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

TEST(Fbx, KeepsTheFilesOwnData) {
    const Model model = load_text("a.fbx", scene());
    const Mesh& mesh = model.mesh;
    EXPECT_THAT(names_in(mesh.objects), ElementsAre("house", "shed"));
    EXPECT_THAT(names_in(model.materials), ElementsAre("tiles", "slate"));
    EXPECT_THAT(mesh.materials, ElementsAre(0, 0, 1, 1, 0, 0, 1, 1));
    EXPECT_EQ(model.materials[0].normal_map.value().source.name, "tiles_n.png");
    EXPECT_EQ(mesh.positions.values.size(), 12);
    EXPECT_EQ(mesh.uvs[2], vec2(0.5F, 1));
    EXPECT_EQ(mesh.extra_uvs.at(0)[2], vec2(0.25F, 0.5F));
    EXPECT_EQ(mesh.colors[5], vec4(1, 0.5F, 0, 1));
    EXPECT_THAT(names_in(model.bones), ElementsAre("ridge"));
    EXPECT_EQ(mesh.skin.influences.size(), 4);
    EXPECT_EQ(mesh.file_number(mesh.positions.index[12 + 2]), 2) << "counted within its own mesh";
}

TEST(Fbx, TheGeometricTransformMovesTheMeshAndNotItsChildren) {
    const Mesh mesh = load_text("a.fbx", scene()).mesh;
    const auto placed = [&](Index object) { return vec3(mesh.objects[object].transform * glm::dvec4(2, 0, 1, 1)); };
    EXPECT_TRUE(near(placed(0), {6, 2.5F, 0}));
    EXPECT_TRUE(near(placed(1), {5, 0.5F, -1}));
}

TEST(Fbx, AHardEdgePartsComputedNormals) {
    const auto normals_at_ridge = [](const std::string& text) {
        Analyzer analyzer(std::make_shared<const Model>(load_text("a.fbx", text)));
        const auto normals = analyzer.normals({});
        return degrees_between((*normals)[1], (*normals)[6]);
    };
    EXPECT_NEAR(normals_at_ridge(scene()), 53.13, 0.01);
    EXPECT_NEAR(normals_at_ridge(replaced(scene(), "1,0,1,1,1,1,1", "1,1,1,1,1,1,1")), 0, 0.01);
}

TEST(Fbx, RefusalsNameTheCauseAndThePlace) {
    EXPECT_THAT(refusal("a.fbx", replaced(scene(), "7400", "5800")), HasSubstr("version 5800"));
    EXPECT_THAT(refusal("a.fbx", replaced(scene(), "1,4,5,-3", "1,4,9,-3")),
                HasSubstr("a.fbx:16: a polygon names vertex 9"));
    EXPECT_THAT(refusal("a.fbx", replaced(replaced(scene(), "PolygonVertexIndex", "Points"), "roof\", \"Mesh",
                                          "roof\", \"NurbsSurface")),
                HasSubstr("only NURBS"));

    EXPECT_THAT(refusal("a.fbx", "Kaydara FBX Binary "), HasSubstr("cut off"));
    EXPECT_THAT(refusal("a.fbx", replaced(scene(), "*18", "*nan")), HasSubstr("a.fbx:15: an array is cut off"));
    const std::string array = "d" + bytes_of(400'000'000) + bytes_of(1) + bytes_of(8) + "12345678";
    const std::string bomb = std::string("Kaydara FBX Binary  \0\x1A\0", 23) + bytes_of(7400) + bytes_of(62) +
                             bytes_of(1) + bytes_of(21) + "\1V" + array + std::string(13, '\0');
    EXPECT_THAT(refusal("a.fbx", bomb), HasSubstr("byte 41: an array of 8 bytes claims"));
}

} // namespace
} // namespace tbn::test
