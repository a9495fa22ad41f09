// FBX, vertex dumps, compressed glTF, image formats and loose textures, through the commands.

#include "tests/cli/two_crates.hpp"

namespace tbn::test {
namespace {

using Formats = Sandbox;

std::set<std::string> faults_in(const Json& report) {
    std::set<std::string> ids;
    for (const auto& [id, severity] : findings_in(report))
        if (severity != "note")
            ids.insert(id);
    return ids;
}

TEST_F(Formats, EveryDumpHasItsFinding) {
    SKIP_WITHOUT_SHARED();
    std::istringstream table(read_text(shared_path("cases/dumps/EXPECTED.tsv")));
    std::string file, finding;
    std::getline(table, file);
    int rows = 0;
    for (int triangles = 0; table >> file >> triangles >> finding; ++rows) {
        const Json report = report_on(shared_path("cases/dumps") / file);
        EXPECT_EQ(report["triangles"], triangles) << file;
        if (finding == "none")
            EXPECT_THAT(faults_in(report), testing::IsEmpty()) << file;
        else
            EXPECT_THAT(faults_in(report), Contains(finding)) << file;
    }
    EXPECT_EQ(rows, 16);
}

TEST_F(Formats, ANormalMapOverrulesTheGuessAtV) {
    SKIP_WITHOUT_SHARED();
    const Image map = image_at(shared_path("cases/bakes/rock_mikktspace.png"));
    write("flipped.png", encode_png(with_texels(
                             map, [](vec4 texel) { return texel; }, true)));
    const fs::path dump = shared_path("cases/dumps/rock_opengl.csv");
    EXPECT_EQ(report_on(dump)["pipeline"]["flip-v"], "off");
    EXPECT_EQ(report_on(dump, {"--normal-map", "flipped.png"})["pipeline"]["flip-v"], "on");
    EXPECT_THAT(faults_in(report_on(dump, {"--normal-map", "flipped.png", "--flip-v", "off"})),
                Contains("map-upside-down"));
}

TEST_F(Formats, MirroredFbxScenesRaiseNoError) {
    SKIP_WITHOUT_SHARED();
    int scenes = 0;
    for (const auto& entry : fs::directory_iterator(shared_path("corpus/fbx")))
        if (entry.path().string().find("tangent_sign") != std::string::npos) {
            ++scenes;
            EXPECT_EQ(run({"check", entry.path().string()}).status, 0) << entry.path();
        }
    EXPECT_GE(scenes, 3);
}

TEST_F(Formats, CompressedGltfOpensAndItsExportSaysThatItIsNotCompressed) {
    SKIP_WITHOUT_SHARED();
    for (const auto& [file, triangles] :
         {std::pair("Duck_Draco/Duck.gltf", 4212), {"pirate_meshopt/pirate.glb", 5010}}) {
        const std::string model = (shared_path("corpus/gltf") / file).string();
        EXPECT_EQ(report_on(model)["triangles"], triangles);
        EXPECT_THAT(run({"export", model, "-o", "out.glb", "--force"}).err, HasSubstr("compress"));
        EXPECT_THAT(document_in("out.glb").dump(), Not(HasSubstr("_compression")));
        EXPECT_NEAR(double(report_on("out.glb")["area"]) / double(report_on(model)["area"]), 1, 1e-5);
    }
}

TEST_F(Formats, EveryImageFormatShadesAsThePngDoes) {
    SKIP_WITHOUT_SHARED();
    const std::string bakes = shared_path("cases/bakes/").string();
    for (const std::string name : {"crate.psd", "crate.webp", "crate_16bit.tif", "crate_RXGB.dds", "crate_half.exr",
                                   "crate_xGxR.dds", "crate_yyyx.dds"}) {
        const Json report = report_on(bakes + "crate.obj", {"--normal-map", bakes + "crate_mikktspace.png",
                                                            "--b-normal-map", input_path("images/" + name)});
        EXPECT_LT(report["difference"]["mean"], 1) << name;
    }
    EXPECT_TRUE(image_at(input_path("images/bc7_every_mode.dds")) == image_at(input_path("images/bc7_every_mode.png")));
}

TEST_F(Formats, UdimTilesAreBoundAndCheckedOneByOne) {
    SKIP_WITHOUT_SHARED();
    const std::string model = input_path("shading/rock_token.obj");
    for (const Texts& flags : {Texts(), Texts{"--normal-map", input_path("shading/rock.1002.png")}}) {
        const Json report = report_on(model, flags);
        EXPECT_EQ(report["normal_maps"].size(), 2);
        EXPECT_THAT(faults_in(report), testing::IsEmpty());
    }
}

TEST_F(Formats, AFolderOfTexturesIsBoundSavedExportedAndRepaired) {
    write_two_crates();
    fs::rename("prop/textures", "prop/final");
    const Json report = report_on("prop/prop.obj", {"--textures", "prop/final", "--bind", "Box:color=none"});
    EXPECT_EQ(
        report["materials"],
        Json::parse(R"([{"name": "Lid", "color": "prop_Lid_BaseColor.png", "normal": "prop_Lid_Normal_DirectX.png"},
                              {"name": "Box", "normal": "prop_Box_Normal_DirectX.png"}])"));
    EXPECT_THAT(faults_in(report), Contains("green-flipped"));

    ASSERT_RUNS("shot", "prop/prop.obj", "--textures", "prop/final", "--size", "64x64", "-o", "prop/view.png");
    EXPECT_THAT(as_json(require_saved_view("prop/view.png")), Not(HasSubstr("final")));
    ASSERT_RUNS("export", "--from", "prop/view.png", "-o", "prop.glb");
    EXPECT_EQ(report_on("prop.glb")["materials"][1].size(), 3);

    ASSERT_RUNS("convert", "--from", "prop/view.png", "--engine", "unity", "-o", "fixed/");
    const Json fixed = report_on("prop/prop.obj", {"--textures", "fixed", "--engine", "unity"});
    EXPECT_EQ(fixed["materials"][1]["normal"], "prop_Box_Normal_OpenGL.png");
    EXPECT_EQ(fixed["normal_maps"][0]["green"], "up");
    EXPECT_EQ(fixed["normal_maps"][1]["green"], "up");
}

TEST_F(Formats, ABadBindingIsRefused) {
    write_two_crates();
    for (const auto& [binding, cause] : {std::pair("Lidd:normal=crate_normal.png", "no material named"),
                                         {"Lid:bump=crate_normal.png", "SLOT"},
                                         {"Lid:normal=gone.png", "gone.png"}}) {
        const Outcome outcome = run({"check", "prop/prop.obj", "--bind", binding});
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
}

TEST_F(Formats, ABindingOnAGltfChangesOnlyItsMaterial) {
    write_two_crates();
    ASSERT_RUNS("export", "prop/prop.obj", "-o", "plain.glb");
    write("rough.png", plain_png({0.25F, 0.25F, 0.25F, 1}));
    ASSERT_RUNS("export", "plain.glb", "--bind", "Box:normal=crate_normal.png", "--bind", "Box:roughness=rough.png",
                "-o", "bound.glb");
    const Json before = document_in("plain.glb"), after = document_in("bound.glb");
    EXPECT_EQ(after["nodes"], before["nodes"]);
    EXPECT_EQ(after["materials"][0], before["materials"][0]);
    EXPECT_TRUE(after["materials"][1].contains("normalTexture"));
    EXPECT_TRUE(after["materials"][1]["pbrMetallicRoughness"].contains("metallicRoughnessTexture"));
    EXPECT_EQ(after["materials"][1]["pbrMetallicRoughness"]["roughnessFactor"], 1);
}

TEST_F(Formats, AnOpaqueColourMapThatAlsoServesAsOpacityStaysOpaque) {
    write("paint.png", plain_png({0.2F, 0.2F, 0.2F, 1}));
    write("a.mtl", "newmtl a\nmap_Kd paint.png\nmap_d paint.png\n");
    write("a.obj", "mtllib a.mtl\nusemtl a\n" + triangle_obj);
    ASSERT_RUNS("export", "a.obj", "-o", "a.glb");
    EXPECT_EQ(document_in("a.glb")["materials"][0].value("alphaMode", "OPAQUE"), "OPAQUE");
}

} // namespace
} // namespace tbn::test
