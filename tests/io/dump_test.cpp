#include "tests/io/helpers.hpp"

namespace tbn::test {
namespace {

std::string strip() {
    return seed("dump/strip.csv");
}

TEST(Dump, AStripOfUnormVectorsKeepsItsVertexNumbers) {
    const Mesh mesh = load_text("a.csv", strip()).mesh;
    ASSERT_EQ(mesh.face_count(), 3);
    for (Index face = 0; face < 3; ++face)
        EXPECT_TRUE(near(face_normal(mesh, face), {0, 0, 1}));
    EXPECT_TRUE(near(mesh.normals[0], {0, 0, 1}, 0.01F));
    EXPECT_TRUE(near(mesh.tangents[0], {1, 0, 0, 1}, 0.01F));
    EXPECT_EQ(mesh.file_number(mesh.positions.index[1]), 41);
}

TEST(Dump, ASpreadsheetsCopyAndNamelessColumnsGiveTheSameMesh) {
    const Mesh clean = load_text("a.csv", strip()).mesh;
    const std::string german =
        replaced(replaced(replaced(replaced(strip(), ", ", ";"), ".00", ""), ".5", ",5"), "\n", "\r\n");
    std::string nameless = strip();
    for (char number = '0'; const char* name : {"TANGENT", "POSITION", "TEXCOORD", "NORMAL"})
        nameless = replaced(nameless, name, std::string("_input") + number++);
    for (const std::string& text : {"\xEF\xBB\xBF" + replaced(strip(), ", ", ","), german, nameless, lowercase(strip()),
                                    replaced(strip(), "\n", ", note\n")})
        EXPECT_TRUE(load_text("a.csv", text).mesh == clean) << text;
}

TEST(Dump, TheUserCanCorrectAColumn) {
    LoadOptions options;
    options.columns = {{Role::tangent, "none"}};
    EXPECT_TRUE(load_model(seed_path("dump/strip.csv"), options).mesh.tangents.empty());
    options.columns = {{Role::normal, "N"}};
    EXPECT_THAT(error_of([&] { load_model(seed_path("dump/strip.csv"), options); }),
                AllOf(HasSubstr("no column"), HasSubstr("TEXCOORD")));
}

TEST(Dump, RefusalsNameTheCauseAndTheLine) {
    EXPECT_THAT(refusal("a.csv", replaced(strip(), "POSITION", "gl_Position")), HasSubstr("clip space"));
    EXPECT_THAT(refusal("a.csv", replaced(strip(), "3.00", "three")), HasSubstr("a.csv:6"));
}

TEST(Dump, BoneWeightsAreNoTangentAndPaddingIsNoSign) {
    EXPECT_TRUE(load_text("a.csv", replaced(strip(), "TANGENT", "BLENDWEIGHT")).mesh.tangents.empty());
    const std::string padded = replaced(replaced(strip(), "NORMAL.z", "NORMAL.z, NORMAL.w"), "0.50196, 1.00, 1.00",
                                        "0.50196, 1.00, 0.00, 1.00");
    EXPECT_EQ(load_text("a.csv", padded).mesh.tangents[0].w, 1);
}

} // namespace
} // namespace tbn::test
