// Each fault of a real bake is named, and converting the map takes it out.

#include "tests/cli/sandbox.hpp"

namespace tbn::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Texts faults_in(const Json& report) {
    Texts ids;
    for (const Json& finding : report.at("findings"))
        if (finding["severity"] != "note")
            ids.push_back(finding["id"]);
    return ids;
}

class Verdicts : public Sandbox {
protected:
    static std::string bake(const std::string& name) { return source_path("tests/data/bakes/" + name).string(); }

    void spoil(const std::string& name, const std::function<vec4(vec4)>& change, bool upside_down = false) const {
        write("map.png", encode_png(with_texels(image_at(bake(name + "_mikktspace.png")), change, upside_down)));
    }

    /// Checks the model with map.png under `flags`, repairs the map, and holds the result to the bake's own shading.
    static void expect_named_and_repaired(const std::string& name, const std::string& id, const Texts& flags = {},
                                          double most_degrees = 1) {
        SCOPED_TRACE(name + " " + id);
        const auto with_map = [&](const char* map, Texts more = {}) {
            more.insert(more.end(), {"--normal-map", map});
            more.insert(more.end(), flags.begin(), flags.end());
            return more;
        };
        const Json report = report_on(bake(name + ".obj"), with_map("map.png"));
        ASSERT_THAT(faults_in(report), Not(IsEmpty()));
        EXPECT_EQ(faults_in(report)[0], id);
        EXPECT_GT(report["findings"][0]["share"], 0.99);
        ASSERT_EQ(run(with_map("map.png", {"convert", bake(name + ".obj"), "-o", "fixed.png", "--force"})).status, 0);
        const Json after =
            report_on(bake(name + ".obj"), with_map("fixed.png", {"--b-normal-map", bake(name + "_mikktspace.png"),
                                                                  "--b-normals", "auto", "--b-diagonal", "first"}));
        EXPECT_THAT(faults_in(after), Not(Contains(id)));
        EXPECT_LT(after["difference"]["mean"], most_degrees);
    }
};

TEST_F(Verdicts, EachFaultOfTheImageIsNamedAndRepaired) {
    for (const char* name : {"crate", "rock"}) {
        for (const auto& [id, change] : std::vector<std::pair<std::string, vec4 (*)(vec4)>>{
                 {"green-flipped", [](vec4 t) { return vec4(t.r, 1 - t.g, t.b, 1); }},
                 {"red-flipped", [](vec4 t) { return vec4(1 - t.r, t.g, t.b, 1); }},
                 {"blue-flipped", [](vec4 t) { return vec4(t.r, t.g, 1 - t.b, 1); }},
                 {"channels-swapped", [](vec4 t) { return vec4(t.g, t.r, t.b, 1); }},
                 {"map-rotated", [](vec4 t) { return vec4(t.g, 1 - t.r, t.b, 1); }},
                 {"map-packed", [](vec4 t) { return vec4(1, t.g, t.g, t.r); }},
                 {"map-packed", [](vec4 t) { return vec4(t.g, t.g, t.g, t.r); }},
                 {"map-length", [](vec4 t) { return vec4(vec3(t) * 0.7F, 0.7F); }}}) {
            spoil(name, change);
            expect_named_and_repaired(name, id, {"--engine", "gltf", "--shader", "pixel"});
        }
        spoil(name, std::identity(), true);
        expect_named_and_repaired(name, "map-upside-down");
    }
}

TEST_F(Verdicts, AMapForAnotherSurfaceIsNamedAndConverted) {
    spoil("crate", std::identity());
    expect_named_and_repaired("crate", "normals-mismatch", {"--normals", "flat"});
    expect_named_and_repaired("crate", "diagonal-mismatch", {"--diagonal", "flipped"});
    spoil("rock", std::identity());
    expect_named_and_repaired("rock", "normals-mismatch", {"--normals", "islands"});
}

TEST_F(Verdicts, ABakeNeedsAStrengthOfOne) {
    const Texts flags{"--normal-map", bake("crate_mikktspace.png"), "--strength", "2"};
    EXPECT_THAT(faults_in(report_on(bake("crate.obj"), flags)), ElementsAre("map-strength"));
}

TEST_F(Verdicts, AMapAloneIsJudgedAndRepaired) {
    spoil("rock", [](vec4 t) { return vec4(t.r, 1 - t.g, t.b, 1); });
    const Json report = report_on("map.png");
    EXPECT_EQ(report["normal_maps"][0]["green"], "down");
    EXPECT_THAT(faults_in(report), ElementsAre("green-flipped"));
    EXPECT_FALSE(report.contains("triangles"));
    EXPECT_THAT(report["unchecked"].dump(), HasSubstr("needs its model"));
    ASSERT_RUNS("convert", "map.png", "-o", "fixed.png");
    EXPECT_TRUE(image_at("fixed.png") == image_at(bake("rock_mikktspace.png")));
    ASSERT_RUNS("shot", "map.png", "--size", "200x100", "-o", "shot.png");
    EXPECT_EQ(run({"check", write("cut.png", read_text("map.png").substr(0, 900)).string()}).status, 2);
}

TEST_F(Verdicts, AFlatMapIsNotCalledSound) {
    write("flat.png", plain_png({0.5F, 0.5F, 1, 1}));
    const Json report = report_on(bake("rock.obj"), {"--normal-map", "flat.png"});
    EXPECT_THAT(faults_in(report), IsEmpty());
    EXPECT_THAT(report["unchecked"].dump(), HasSubstr("green direction"));
    EXPECT_THAT(report["passed"].dump(), Not(HasSubstr("green")));
}

TEST_F(Verdicts, SharedMapsAndShadingCases) {
    SKIP_WITHOUT_SHARED();
    std::istringstream rows(read_text(shared_path("cases/maps/EXPECTED.tsv")));
    std::string file, id, degrees;
    for (rows >> file >> id >> degrees; rows >> file >> id >> degrees;) {
        const Texts faults = faults_in(report_on(shared_path("cases/maps") / file));
        EXPECT_EQ(faults.empty() ? "none" : faults[0], id) << file;
    }
    for (const auto& [name, expected] :
         std::map<std::string, std::string>{{"prop_weighted_normals_lost.glb", "pillowed-faces"},
                                            {"bitangent_against_w.glb", "bitangent-against-sign"},
                                            {"rock_winding_kept.glb", "normal-against-face"},
                                            {"crate_half_at_16.glb", "uv-precision"},
                                            {"rock_first_tile_only.glb", "udim-tiles"},
                                            {"negative_scale.glb", "negative-scale"},
                                            {"group0_40deg.ase", "no-smoothing-groups"}})
        EXPECT_THAT(findings_in(report_on(input_path("shading/" + name))), Contains(Key(expected))) << name;
    EXPECT_THAT(faults_in(report_on(input_path("shading/prop_clean.glb"))), IsEmpty());
    EXPECT_THAT(faults_in(report_on(shared_path("corpus/real/old_flashlight.2/mesh.gltf"))),
                ElementsAre("sign-cancels-green"));
}

TEST_F(Verdicts, AMapOnTheWrongUvSetIsMovedToTheOneInUse) {
    SKIP_WITHOUT_SHARED();
    const std::string model = shared_path("cases/maps/rock_wrong_uv_set.glb").string();
    ASSERT_RUNS("convert", model, "-o", "moved.png");
    const Json report = report_on(model, {"--normal-map", "moved.png", "--b-normal-map", "auto", "--b-uv-set", "1"});
    EXPECT_LT(report["difference"]["mean"], 1);
}

} // namespace
} // namespace tbn::test
