// Nothing private goes into an output, and no output replaces what it must not.

#include "app/settings/preferences.hpp"
#include "tests/cli/sandbox.hpp"

namespace tbn::test {
namespace {

struct Privacy : Sandbox {
    const std::string secret = plain_png({1, 0, 1, 1});

    Privacy() {
        write("Documents/scan.png", secret);
        write("Downloads/gift/m.obj", "mtllib m.mtl\nusemtl m\n" + triangle_obj);
    }
    void name_map(const std::string& statement) const {
        write("Downloads/gift/m.mtl", "newmtl m\n" + statement + "\n");
    }

    /// Whether the command's output holds the secret, as its bytes or its colour.
    bool leaks(Texts arguments, const std::string& output) const {
        fs::remove_all("out");
        fs::create_directory("out");
        arguments.insert(arguments.end(), {"-o", "out/" + output, "--size", "64x64", "--camera", "front"});
        const Outcome outcome = run(arguments);
        bool found = false;
        for (const fs::directory_entry& file : fs::directory_iterator("out")) {
            found |= read_text(file).find(secret) != std::string::npos;
            const Image image = extension_of(file) == ".png" ? image_at(file) : Image();
            for (int at = 0; at < image.width * image.height; ++at) {
                const vec4 texel = image.texel(at % image.width, at / image.width);
                found |= std::min(texel.r, texel.b) > texel.g + 0.3F;
            }
        }
        if (!found) {
            EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("outside the model's folder"), HasSubstr(".png")));
        }
        return found;
    }
};

TEST_F(Privacy, AnImageFromElsewhereIsLeftOutAndNamedUnlessAllowed) {
    Texts paths{"../../DOCUMENTS/Scan", fs::absolute("Documents/scan.png").string()};
    if (is_posix) {
        fs::create_symlink("../../Documents/scan.png", "Downloads/gift/link.png");
        fs::create_directory_symlink("../Documents", "Downloads/textures");
        paths.insert(paths.end(), {"link.png", "scan.png"});
    }
    for (const std::string& path : paths) {
        name_map("map_Kd " + path);
        for (const auto& [command, output] :
             {std::pair("export", "o.glb"), {"export", "o.obj"}, {"export", "o.json"}, {"shot", "o.png"}}) {
            EXPECT_FALSE(leaks({command, "Downloads/gift/m.obj"}, output)) << path << " into " << output;
            EXPECT_TRUE(leaks({command, "Downloads/gift/m.obj", "--outside-images", "on"}, output))
                << path << " into " << output;
        }
    }
    name_map("map_Ke ../../Documents/scan.png");
    EXPECT_FALSE(leaks({"export", "Downloads/gift/m.obj"}, "o.glb"));
    name_map("norm ../../Documents/scan.png");
    EXPECT_FALSE(leaks({"convert", "Downloads/gift/m.obj"}, "o.png"));
}

TEST_F(Privacy, TheModelsOwnFoldersAndWhatTheUserNamesAreAllowed) {
    write("Downloads/Textures/own.png", secret);
    name_map("map_Kd ../Textures/own.png");
    EXPECT_TRUE(leaks({"export", "Downloads/gift/m.obj"}, "o.glb"));
    name_map("");
    EXPECT_TRUE(leaks({"export", "Downloads/gift/m.obj", "--texture", "Documents/scan.png"}, "o.glb"));
}

TEST_F(Privacy, AGltfCannotReachOutEither) {
    Json document = document_in(source_path("tests/fuzz/seeds/gltf/scene.gltf"));
    document["images"].push_back({{"uri", "../../Documents/scan.png"}});
    document["textures"].push_back({{"source", document["images"].size() - 1}});
    document["materials"][0]["emissiveTexture"]["index"] = document["textures"].size() - 1;
    write("Downloads/gift/m.gltf", document.dump());
    EXPECT_FALSE(leaks({"export", "Downloads/gift/m.gltf"}, "o.glb"));
    EXPECT_FALSE(document_in("out/o.glb")["materials"][0].contains("emissiveTexture"));
    EXPECT_TRUE(leaks({"export", "Downloads/gift/m.gltf", "--outside-images", "on"}, "o.glb"));
}

TEST_F(Privacy, AStrangersViewPullsInNothing) {
    save_preferences({.recent = {fs::absolute("Documents/mine.obj")}}, {});
    const auto write_view = [&](const std::string& settings) {
        write("Downloads/gift/view.json",
              R"({"tbnscope-view": 2, "inputs": [{"name": "m.obj"}, {"name": "scan.png"}], "settings": {)" + settings +
                  "}}");
    };
    const Texts from_view{"export", "--from", "Downloads/gift/view.json"};
    name_map("");
    write_view(R"("texture": "scan.png", "outside-images": "on")");
    EXPECT_FALSE(leaks(from_view, "o.glb"));
    for (const char* path : {"scan.png", "../../Documents/scan.png"}) {
        name_map(std::string("map_Kd ") + path);
        write_view(R"("outside-images": "on")");
        EXPECT_FALSE(leaks(from_view, "o.glb")) << path;
    }
}

TEST_F(Privacy, AScreenshotReopensWithTheOutsideImageOnlyIfItShowedIt) {
    name_map("map_Kd ../../Documents/scan.png");
    for (const std::string allowed : {"on", "off"}) {
        ASSERT_RUNS("shot", "Downloads/gift/m.obj", "--outside-images", allowed, "--size", "32x32", "-o", "view.png",
                    "--force");
        EXPECT_EQ(require_saved_view("view.png").inputs.size(), allowed == "on" ? 3 : 2);
        EXPECT_EQ(leaks({"shot", "Downloads/gift/m.obj", "--from", "view.png"}, "o.png"), allowed == "on");
    }
}

TEST_F(Privacy, ASpotHoldsTexelsOnlyForAFindingAboutTheMapAndSaysHowMany) {
    const Outcome about_map =
        run({"export", "crate.obj", "--texture", "Documents/scan.png", "--spot", "green-flipped", "-o", "map.glb"});
    EXPECT_THAT(about_map.err, HasSubstr("% of the texels of \"crate_normal.png\""));
    EXPECT_EQ(document_in("map.glb")["images"].size(), 1);
    write("squashed.obj", triangle_obj + "v 1 1 0\nf 2/2 4/2 3/3\n");
    ASSERT_RUNS("export", "squashed.obj", "--normal-map", "crate_normal.png", "--spot", "collapsed-uvs", "-o",
                "mesh.glb");
    EXPECT_FALSE(document_in("mesh.glb").contains("images"));
}

TEST_F(Privacy, TheKnownInputsLeakNothing) {
    SKIP_WITHOUT_SHARED();
    const Outcome gift = run({"export", input_path("outside-image/Downloads/gift/crate.obj"), "-o", "gift.glb"});
    EXPECT_THAT(gift.err, HasSubstr("outside the model's folder: \"scan.jpg\""));
    EXPECT_EQ(read_text("gift.glb").find(read_text(input_path("outside-image/Documents/scan.jpg"))), std::string::npos);
    ASSERT_RUNS("export", input_path("tiling-spot/w.obj"), "--spot", "collapsed-uvs", "-o", "spot.glb");
    EXPECT_FALSE(document_in("spot.glb").contains("images"));
}

TEST_F(Privacy, ForceReplacesNoFileThatTheModelNames) {
    for (const char* statement :
         {"map_Ks own.png", "map_Pcr own.png", "newmtl unused\nmap_Kd own.png", "bump own.png\nnorm other.png"}) {
        name_map(statement);
        write("Downloads/gift/own.png", secret);
        EXPECT_THAT(run({"shot", "Downloads/gift/m.obj", "-o", "Downloads/gift/own.png", "--force"}).err,
                    HasSubstr("is an input"))
            << statement;
        EXPECT_THAT(run({"check", "Downloads/gift/m.obj", "--timings", "Downloads/gift/own.png", "--force"}).err,
                    HasSubstr("is an input"))
            << statement;
        EXPECT_EQ(read_text("Downloads/gift/own.png"), secret);
    }
}

TEST_F(Privacy, NoOutputReplacesAnother) {
    write("linked.obj", "old");
    if (is_posix)
        fs::create_symlink("linked.obj", "linked.mtl");
    for (Texts arguments :
         {Texts{"export", "-o", "o.obj", "--timings", "o.mtl"},
          {"export", "-o", "o.obj", "--timings", "./o_crate_normal.png"},
          {"shot", "-o", "o.png", "--frames", "2", "--timings", "o-0001.png"},
          is_posix ? Texts{"export", "-o", "linked.obj"} : Texts{"export", "-o", "o.obj", "--timings", "O.MTL"}}) {
        arguments.insert(arguments.end(), {"crate.obj", "--force"});
        EXPECT_THAT(run(arguments).err, HasSubstr("two outputs would be this one file")) << arguments[2];
    }
    EXPECT_FALSE(fs::exists("o.obj") || fs::exists("o-0000.png"));
}

} // namespace
} // namespace tbn::test
