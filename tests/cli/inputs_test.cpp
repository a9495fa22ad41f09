// Inputs that must not be misread in silence.

#include "meshproc/error.hpp"
#include "meshproc/io/textures.hpp"
#include "tests/cli/sandbox.hpp"

#include <fmt/format.h>

namespace tbn::test {
namespace {

struct Inputs : Sandbox {
    /// A triangle whose material has these statements.
    Json report_with(const std::string& statements, const Texts& flags = {}) const {
        write("m.mtl", "newmtl m\n" + statements + "\n");
        return report_on(write("m.obj", "mtllib m.mtl\nusemtl m\n" + triangle_obj), flags);
    }
    const std::string flat = plain_png({0.5F, 0.5F, 1, 1});
};

double width_of(const Json& report) {
    return report["bounds"]["max"][0].get<double>() - report["bounds"]["min"][0].get<double>();
}

TEST_F(Inputs, ThePresetFollowsFromTheBindingAndNotFromThePixels) {
    write("damaged.png", flat.substr(0, flat.size() - 30));
    for (const char* statement : {"norm damaged.png", "bump absent.png"}) {
        const Json report = report_with(statement);
        EXPECT_EQ(report["pipeline"]["tangents"], "mikktspace");
        EXPECT_THAT(findings_in(report), Contains(Key("missing-texture")));
    }
}

TEST_F(Inputs, AnImageThatMayBeAnotherIsNamed) {
    write("textures/normal.png", flat);
    for (const char* path : {"textures/metal/normal.png", "textures/normal.tga", "C:\\art\\normal.jpg"})
        EXPECT_THAT(report_with(std::string("norm ") + path).dump(), HasSubstr("textures/normal.png\\\" stands in"))
            << path;
    for (const char* path :
         {"TEXTURES\\Normal.PNG", "C:\\art\\normal.png", "normal.png", "normal.png.001", "textures/normal"})
        EXPECT_THAT(findings_in(report_with(std::string("norm ") + path)), testing::IsEmpty()) << path;
    EXPECT_THAT(findings_in(report_with("norm C:\\metal\\normal.png\nmap_Kd C:\\wood\\normal.png")),
                Contains(Pair("texture-substituted", "warning")));
}

TEST_F(Inputs, NamesThatAreNotUtf8MatchOnlyThemselvesUntilTheirCodePageIsNamed) {
    write("T\xF6r.png", flat);
    write("Tür.png", flat);
    const auto findings = findings_in(report_with("norm T\xFCr.png"));
    EXPECT_THAT(findings, testing::ElementsAre(Key("missing-texture"), Key("names-not-utf8")));
    const Json named = report_with("norm T\xFCr.png", {"--encoding", "windows-1252"});
    EXPECT_EQ(named["normal_maps"][0]["file"], "Tür.png");
    EXPECT_THAT(findings_in(named), testing::IsEmpty());
    EXPECT_THAT(run({"check", "m.obj", "--encoding", "klingon"}).err, HasSubstr("Expected a code page"));
}

TEST_F(Inputs, AnImageTakenAsHeightsIsReported) {
    write("grey.png", plain_png({0.3F, 0.3F, 0.3F, 1}));
    write("photo.png", plain_png({0.7F, 0.4F, 0.3F, 1}));
    EXPECT_THAT(findings_in(report_with("bump grey.png")), Contains(Pair("height-map", "note")));
    EXPECT_THAT(findings_in(report_with("bump photo.png")), Contains(Pair("height-map", "warning")));
    EXPECT_THAT(run({"export", "m.obj", "-o", "m.glb"}).err, HasSubstr("heights were turned into a normal map"));
}

TEST_F(Inputs, ATgaMayRunFromRightToLeft) {
    const std::string tga("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\30\20"
                          "\0\0\377"
                          "\377\0\0",
                          24);
    EXPECT_EQ(decode_image(tga, "tga").texel(0, 0), vec4(0, 0, 1, 1));
    EXPECT_EQ(decode_image(tga, "tga").texel(1, 0), vec4(1, 0, 0, 1));
}

TEST_F(Inputs, AFolderCheckPassesOverNoModelInSilence) {
    fs::create_directory("art");
    fs::copy(source_path("tests/fuzz/seeds/json/combined.json"), "art");
    write("art/other.json", R"({"a": [{"indices": 1, "vertices": 2, "position": 3}]})");
    write("art/source.blend", "BLENDER");
    const Outcome readable = run({"check", "art"});
    EXPECT_EQ(readable.status, 0);
    EXPECT_THAT(readable.out, testing::AllOf(HasSubstr("combined.json"), Not(HasSubstr("other.json"))));
    EXPECT_THAT(readable.err, HasSubstr("source.blend: it was not checked"));
    write("art/prop.DAE", "<COLLADA/>");
    const Outcome mixed = run({"check", "art"});
    EXPECT_EQ(mixed.status, 2);
    EXPECT_THAT(mixed.err, HasSubstr("prop.DAE: this is not a format that can be read"));
}

TEST_F(Inputs, AnUnknownFindingIdIsRefusedWithTheNearest) {
    for (const auto& [flag, value] : {std::pair("--ignore", "green-fliped"), {"--select", "finding:green"}}) {
        const Outcome outcome = run({"check", "crate.obj", flag, value});
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr("The nearest is green-flipped"));
    }
}

TEST_F(Inputs, GltfIsReadAsItsSpecificationSays) {
    const Json plain = Json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}],
        "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 9}], "buffers": [{"uri": "data:;base64,AAAAAQAAAAEA"}]})");
    const auto report_after = [&](const char* pointer, const Json& value, Json document = {}) {
        document = document.is_null() ? plain : document;
        document[Json::json_pointer(pointer)] = value;
        return report_on(write("m.gltf", document.dump()));
    };
    EXPECT_EQ(width_of(report_after("/meshes/0/weights", {0.5})), 1.5);
    EXPECT_EQ(width_of(report_after("/nodes/0/weights", {2})), 3);
    EXPECT_THAT(findings_in(report_after("/extensionsRequired", {"KHR_materials_sheen"})),
                Contains(Pair("extension-ignored", "note")));
    Json vendor = plain;
    vendor["extensionsRequired"] = {"VENDOR_thing"};
    EXPECT_EQ(report_after("/materials/0/extensions/VENDOR_thing", Json::object(), vendor)["triangles"], 1);
    EXPECT_THAT(report_after("/accessors/0/extensions/VENDOR_thing", Json::object(), vendor).value("error", ""),
                HasSubstr("VENDOR_thing"));
}

TEST_F(Inputs, TheKnownOnesGiveTheirRightResults) {
    SKIP_WITHOUT_SHARED();
    EXPECT_THAT(findings_in(report_on(input_path("stand-in-image/crate.obj"))),
                Contains(Pair("texture-substituted", "warning")));
    EXPECT_THAT(findings_in(report_on(input_path("legacy-names/crate.obj"))), Contains(Key("names-not-utf8")));
    EXPECT_EQ(report_on(input_path("legacy-names/crate.obj"), {"--encoding", "windows-1252"})["normal_maps"][0]["file"],
              "Tür_n.png");
    const Mesh without_normals = load_model(input_path("gltf/no_normals.glb")).mesh;
    EXPECT_TRUE(without_normals.tangents.empty());
    EXPECT_THAT(without_normals.smoothing, testing::Each(0));
    for (const char* name : {"gltf/skin_node_0.1.glb", "gltf/skin_quant_0.1.glb"})
        EXPECT_NEAR(width_of(report_on(input_path(name))), 2, 0.3) << name;
    EXPECT_THAT(findings_in(report_on(input_path("gltf/tt_mirror.glb"))), Contains(Pair("tangents-turned", "warning")));
    EXPECT_LT(report_on(shared_path("cases/bakes/crate.obj"),
                        {"--normal-map", input_path("images/crate_right_to_left.tga"), "--b-normal-map",
                         shared_path("cases/bakes/crate_mikktspace.png").string()})["difference"]["max"],
              0.5);
    for (const std::string name : {"copies7", "copies8"})
        EXPECT_THAT(run({"convert", input_path("stacked-copies/" + name + ".obj"), "--b-tangents", "crytek", "-o",
                         name + ".png"})
                        .err,
                    HasSubstr("overlapping faces"))
            << name;
}

/// A smooth wavy sheet, 2 units wide, with its middle at `distance` along X and Y. The first quad is concave.
std::string far_sheet(double distance) {
    constexpr int side = 21;
    std::string text;
    for (int i = 0; i < side * side; ++i) {
        const double inset = i == 0 ? 0.07 : 0, x = i % side / 10.0 - 1 + inset,
                     y = std::floor(i / double{side}) / 10 - 1 + inset;
        text +=
            fmt::format("v {:.9f} {:.9f} {:.9f}\nvt {} {}\n", distance + x, distance + y, 0.2 * std::sin(3 * x), x, y);
    }
    for (int i = 1; i < side * (side - 1); ++i)
        if (i % side != 0)
            text += fmt::format("f {0}/{0} {1}/{1} {2}/{2} {3}/{3}\n", i, i + 1, i + side + 1, i + side);
    return text;
}

TEST_F(Inputs, AFarModelIsCheckedDrawnAndExportedAsANearOne) {
    const Json near = report_on(write("near.obj", far_sheet(0)));
    const auto picture = [](const std::string& model) {
        EXPECT_EQ(
            run({"shot", model, "--bare", "--mode", "normal", "--size", "96x96", "-o", "p.png", "--force"}).status, 0);
        return image_at("p.png");
    };
    const Image expected = picture("near.obj");
    write("far.obj", far_sheet(5e6));
    for (const auto& [from, to] : {std::pair("far.obj", "a.glb"),
                                   {"a.glb", "b.obj"},
                                   {"b.obj", "c.json"},
                                   {"c.json", "d.glb"},
                                   {"d.glb", "e.glb"},
                                   {"e.glb", "f.obj"}}) {
        const Json far = report_on(from);
        EXPECT_NEAR(far["area"], near["area"], 1e-5) << from;
        EXPECT_NEAR(far["bounds"]["max"][0], 5e6 + 1, 1e-5) << from;
        EXPECT_EQ(findings_in(far).count("degenerate-triangle"), 0) << from;
        const Image drawn = picture(from);
        double levels = 0;
        for (std::size_t i = 0; i < drawn.bytes.size(); ++i)
            levels += std::abs(drawn.bytes[i] - expected.bytes[i]);
        EXPECT_LT(levels / double(drawn.bytes.size()), 0.1) << from;
        ASSERT_RUNS("export", from, "-o", to);
    }
}

TEST_F(Inputs, FarObjectsKeepTheirShapeInAseAndBesideNearOnes) {
    EXPECT_NEAR(
        report_on(write(
            "two.obj", triangle_obj + "o far\nv 5000000.1 0 0\nv 5000000.2 0 0\nv 5000000.1 0.1 0\nf 4 5 6\n"))["area"],
        0.505, 1e-6);
    EXPECT_NEAR(
        report_on(
            write("far.ase",
                  "*3DSMAX_ASCIIEXPORT 200\n*GEOMOBJECT {\n*MESH {\n*MESH_VERTEX_LIST {\n*MESH_VERTEX 0 5000000.1 0 0\n"
                  "*MESH_VERTEX 1 5000000.2 0 0\n*MESH_VERTEX 2 5000000.1 0.1 0\n}\n*MESH_FACE_LIST {\n*MESH_FACE 0: "
                  "A: 0 B: 1 C: 2\n}\n}\n}\n"))["area"],
        0.005, 1e-7);
}

TEST_F(Inputs, TheKnownFarTorusStaysSmooth) {
    SKIP_WITHOUT_SHARED();
    for (const std::string& input : {input_path("far/utm.obj"), input_path("far/utm.gltf")})
        for (const char* output : {"o.glb", "o.obj", "o.json"}) {
            ASSERT_RUNS("export", input, "-o", output, "--force");
            for (const Json& report : {report_on(input), report_on(output)}) {
                EXPECT_NEAR(report["area"], 15.718, 1e-3) << input << " as " << output;
                EXPECT_THAT(findings_in(report), Not(Contains(Key("degenerate-triangle"))));
            }
        }
}

TEST_F(Inputs, MapsPastTheBudgetAreDecodedOneByOneWithTheSameVerdict) {
    const auto model = std::make_shared<const Model>(load_model("crate.obj"));
    const auto findings_under = [&](const LoadedTextures& maps) {
        Analyzer analyzer(model);
        return diagnose(analyzer, resolve({}, *model, maps.textures), maps.textures).findings;
    };
    const LoadedTextures whole = load_normal_maps(*model), deferred = load_normal_maps(*model, {}, {0}),
                         reduced = load_normal_maps(*model, {}, {64 * 64 * 4, true});
    EXPECT_FALSE(deferred.textures[0].image);
    EXPECT_EQ(reduced.textures[0].image->width, 64);
    EXPECT_EQ(findings_under(whole)[0].id, "green-flipped");
    EXPECT_TRUE(findings_under(deferred) == findings_under(whole));
    EXPECT_TRUE(findings_under(reduced) == findings_under(whole));
}

} // namespace
} // namespace tbn::test
