// An engine preset is what that engine does with this file.

#include "tests/cli/sandbox.hpp"

#include <fmt/format.h>

namespace tbn::test {
namespace {

/// The crate's own map is green down.
struct Engines : Sandbox {
    void SetUp() override { ASSERT_RUNS("export", "crate.obj", "--green", "down", "-o", "right.glb"); }

    static int status_under(const std::string& engine, const std::string& model) {
        return run({"check", model, "--engine", engine}).status;
    }
    void write_with_blue(const fs::path& name, float blue) const {
        Image map = image_at("crate_normal.png");
        for (int y = 0; y < map.height; ++y)
            for (int x = 0; x < map.width; ++x)
                map.set_texel(x, y, {map.texel(x, y).r, map.texel(x, y).g, blue, 1});
        write(name, encode_png(map));
    }
};

TEST_F(Engines, AMapThatAGltfBindsIsGreenUpUnderEveryEngine) {
    ASSERT_RUNS("export", "crate.obj", "-o", "wrong.glb");
    for (const std::string_view name : names_of(Engine{})) {
        const Texts engine{"--engine", std::string(name)};
        EXPECT_THAT(findings_in(report_on("right.glb", engine)), Not(Contains(Key("green-flipped")))) << name;
        EXPECT_THAT(findings_in(report_on("wrong.glb", engine)), Contains(Pair("green-flipped", "error"))) << name;
    }
    EXPECT_EQ(status_under("unreal", "crate.obj"), 0);
    EXPECT_EQ(report_on("right.glb", {"--engine", "unreal", "--normal-map", "crate_normal.png"})["pipeline"]["green"],
              "down");
}

TEST_F(Engines, AnExportForUnrealKeepsAGoodMapGood) {
    for (const char* input : {"right.glb", "crate.obj"})
        for (const char* output : {"out.glb", "out.obj", "out.json"}) {
            const Outcome exported = run({"export", input, "--engine", "unreal", "-o", output, "--force"});
            EXPECT_EQ(status_under("unreal", output), 0) << input << " to " << output;
            const bool crosses = (extension_of(input) == ".glb") != (extension_of(output) == ".glb");
            EXPECT_EQ(exported.err.find("the green channel was inverted") != std::string::npos, crosses)
                << input << " to " << output;
        }
}

TEST_F(Engines, StoredFaultsAreErrorsWhereTheEngineUsesThemAndElseNotes) {
    SKIP_WITHOUT_SHARED();
    for (const auto& [file, id] : {std::pair("crate_sign", "tangent-sign-inverted"),
                                   {"rock_zero", "tangent-invalid"},
                                   {"strip_unsplit", "mirror-not-split"}})
        for (const std::string engine :
             {"unity", "unity-builtin", "godot", "godot-mikktspace", "gltf", "unreal", "blender"})
            EXPECT_THAT(
                findings_in(report_on(shared_path(fmt::format("cases/faults/{}.glb", file)), {"--engine", engine})),
                Contains(Pair(id, engine == "unreal" || engine == "blender" ? "note" : "error")))
                << file << " under " << engine;
}

TEST_F(Engines, ThoseThatRebuildZDoNotReadBlue) {
    for (const float blue : {0.0F, 0.4F}) {
        write_with_blue("packed.png", blue);
        for (const char* engine : {"unity", "unreal", "godot-mikktspace"}) {
            const Json report =
                report_on("crate.obj", {"--engine", engine, "--green", "down", "--shader", "pixel", "--normal-map",
                                        "packed.png", "--b-normal-map", "crate_normal.png"});
            EXPECT_THAT(findings_in(report), testing::Each(Pair(testing::_, "note"))) << engine << ", blue " << blue;
            EXPECT_EQ(report["difference"]["max"], 0) << engine;
        }
    }
    EXPECT_GT(report_on("crate.obj", {"--engine", "blender", "--normal-map", "packed.png", "--b-normal-map",
                                      "crate_normal.png"})["difference"]["mean"],
              45);
}

TEST_F(Engines, GodotMakesTangentsForEachMaterialAlone) {
    write("two.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt -1 2\n"
                     "usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/1 3/3 4/4\n");
    EXPECT_EQ(report_on("two.obj", {"--engine", "unity"})["frames"], 4);
    for (const auto& [engine, preset] : {std::pair("godot", "sized"), {"godot-mikktspace", "mikktspace"}}) {
        const Json report = report_on("two.obj", {"--engine", engine});
        EXPECT_EQ(report["frames"], 6);
        EXPECT_EQ(report["pipeline"]["tangents"], preset);
    }
}

TEST_F(Engines, AViewOfFormat1KeepsWhatItsEngineMeantThen) {
    const Pipeline old =
        parse_saved_view(R"({"tbnscope-view": 1, "inputs": [{"name": "m.glb"}], "settings": {"engine": "godot",
        "tangents": "sized", "shader": "vertex", "green": "up", "select": "finding:mistyped"}})",
                         "view")
            .settings.a;
    EXPECT_TRUE(
        old ==
        (Pipeline{
            .engine = Engine::godot, .tangents = Preset::sized, .shader = ShaderRule::vertex, .green = Green::up}));
}

TEST_F(Engines, AnExportPassesWheneverItsInputDid) {
    Texts inputs{"teapot.ase", "right.glb", write("partly.obj", triangle_obj + "v 1 1 0\nf 2 4 3\n").string()};
    for (const char* place : {"corpus/gltf", "corpus/textured"})
        for (std::error_code absent;
             const fs::path& file : fs::recursive_directory_iterator(shared_path(place), absent))
            if (has_model_extension(file))
                inputs.push_back(file.string());
    for (const std::string& input : inputs)
        for (const std::string engine : {"unreal", "godot"})
            if (status_under(engine, input) == 0) {
                ASSERT_RUNS("export", input, "--engine", engine, "-o", "out.glb", "--force");
                EXPECT_EQ(status_under(engine, "out.glb"), 0) << input << " for " << engine;
            }
}

} // namespace
} // namespace tbn::test
