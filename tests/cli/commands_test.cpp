// check, export and convert, and what all commands share.

#include "app/document/report.hpp"
#include "meshproc/text.hpp"
#include "tests/cli/sandbox.hpp"
#include "tests/support/shapes.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <random>

namespace tbn::test {
namespace {

using Commands = Sandbox;
using Json = nlohmann::json;

std::vector<Json> reports(Texts arguments) {
    arguments.insert(arguments.begin(), {"check", "--json"});
    std::istringstream lines(run(arguments).out);
    std::vector<Json> all;
    for (std::string line; std::getline(lines, line);)
        all.push_back(Json::parse(line));
    return all;
}

Json report(Texts arguments) {
    return reports(std::move(arguments)).at(0);
}

Json glb_json(const fs::path& path) {
    const std::string bytes = read_text(path);
    std::uint32_t size = 0;
    std::memcpy(&size, bytes.data() + 12, sizeof size);
    return Json::parse(bytes.substr(20, size));
}

std::size_t vertices_in_glb(const fs::path& path) {
    const Json json = glb_json(path);
    std::set<std::size_t> accessors;
    for (const Json& mesh : json.at("meshes"))
        for (const Json& primitive : mesh.at("primitives"))
            accessors.insert(primitive.at("attributes").at("POSITION").get<std::size_t>());
    std::size_t count = 0;
    for (const std::size_t accessor : accessors)
        count += json.at("accessors").at(accessor).at("count").get<std::size_t>();
    return count;
}

/// Two objects and two materials, with hard edges, seams, mirrors and degenerate faces.
std::string soup_as_obj(unsigned seed) {
    const Mesh mesh = random_soup(seed, 60);
    std::string text;
    for (const vec3 p : mesh.positions.values)
        text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
    for (const vec2 uv : mesh.uvs.values)
        text += fmt::format("vt {} {}\n", uv.x, uv.y);
    std::mt19937 random(seed);
    for (Index face = 0; face < mesh.face_count(); ++face) {
        text += fmt::format("{}s {}\n", face == 40 ? "o second\n" : "", random() % 3);
        text += fmt::format("usemtl m{}\nf", random() % 2);
        for (Index corner = 3 * face; corner < 3 * face + 3; ++corner)
            text += fmt::format(" {}{}", mesh.positions.index[corner] + 1,
                                mesh.uvs.has(corner) ? fmt::format("/{}", mesh.uvs.index[corner] + 1) : "");
        text += "\n";
    }
    return text;
}

TEST_F(Commands, WrongUsageIsStatus2WithAHint) {
    const std::vector<std::pair<Texts, std::string>> cases{
        {{"check"}, "No model is named"},
        {{"chek"}, "The nearest is check"},
        {{"check", "absent.obj"}, "absent.obj"},
        {{"check", "crate.obj", "--tangent", "crytek"}, "The nearest is --tangents"},
        {{"check", "crate.obj", "--tangents", "mikkt"}, "Expected one of"},
        {{"check", "crate.obj", "--tangents", "file"}, "tangents"},
        {{"check", "crate.obj", "--rotation-angle", "nan"}, "from 0 to 180"},
        {{"check", "crate.obj", "--fail-on", "always"}, "error, warning, never"},
        {{"check", "teapot.ase", "--hide", "lid"}, "no object or group"},
        {{"export", "crate.obj"}, "No output is named"},
        {{"export", "crate.obj", "teapot.ase", "-o", "x.glb"}, "second model"},
        {{"export", "crate.obj", "-o", "x.fbx"}, ".glb"},
        {{"export", "crate.obj", "-o", "x.glb", "--spot", "no-uvs"}, "does not have the finding"},
        {{"convert", "teapot.ase", "-o", "x.png"}, "no normal map"},
        {{"shot", "crate.obj", "-o", "x.jpg"}, ".png"},
        {{"shot", "crate.obj", "-o", "x.png", "--frames", "0"}, "--frames"},
        {{"shot", "--from", "crate_normal.png", "-o", "x.png"}, "no tbnscope view"},
        {{"crate.obj", "--mode", "lot"}, "The nearest is lit"}};
    const auto count_files = [] { return std::distance(fs::directory_iterator("."), {}); };
    const auto before = count_files();
    for (const auto& [arguments, hint] : cases) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 2) << hint;
        EXPECT_THAT(outcome.err, HasSubstr(hint));
    }
    EXPECT_EQ(count_files(), before);
    EXPECT_THAT(run({"shot", "--help"}).out, HasSubstr("--frames"));
    EXPECT_EQ(run({"--version"}).out, "tbnscope " TBNSCOPE_VERSION "\n");
}

TEST_F(Commands, OnlyForceReplacesAnOutput) {
    for (const auto& [command, output] : {std::pair("export", "a.glb"), {"convert", "b.png"}, {"shot", "c.png"}}) {
        write(output, "precious");
        const Outcome refused = run({command, "crate.obj", "-o", output});
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.err, HasSubstr("--force"));
        EXPECT_EQ(read_text(output), "precious");
        ASSERT_RUNS(command, "crate.obj", "-o", output, "--size", "32x32", "--force");
        EXPECT_NE(read_text(output), "precious");
    }
}

TEST_F(Commands, NothingReplacesAnInput) {
    ASSERT_RUNS("shot", "crate.obj", "-o", "view.png", "--size", "32x32");
    // Where there are no links, another name for a file is its name in capitals.
    const std::string alias = is_posix ? "link.png" : "CRATE_NORMAL.png";
    if (is_posix)
        fs::create_symlink("crate_normal.png", alias);
    const std::vector<std::pair<std::string, Texts>> cases{
        {"crate.obj", {"export", "crate.obj", "-o", "./crate.obj"}},
        {"crate_normal.png", {"convert", "crate.obj", "-o", "crate_normal.png"}},
        {"crate_normal.png", {"shot", "crate.obj", "-o", alias}},
        {"crate_normal.png", {"shot", "teapot.ase", "--texture", "crate_normal.png", "-o", "crate_normal.png"}},
        {"view.png", {"shot", "--from", "view.png", "-o", "view.png"}},
        {"crate.mtl", {"check", "crate.obj", "--timings", "crate.mtl"}},
        {"crate.mtl", {"export", "crate.obj", "-o", "x.glb", "--timings", "crate.mtl"}}};
    for (auto [input, arguments] : cases) {
        const std::string before = read_text(input);
        arguments.emplace_back("--force");
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 2) << input;
        EXPECT_THAT(outcome.err, HasSubstr("input"));
        EXPECT_TRUE(read_text(input) == before) << input;
    }
}

TEST_F(Commands, TimingsListTheStagesThatRan) {
    ASSERT_RUNS("shot", "teapot.ase", "-o", "x.png", "--size", "32x32", "--mode", "sss", "--timings", "shot.json");
    for (const char* stage : {"load", "frames", "thickness", "draw"})
        EXPECT_GT(Json::parse(read_text("shot.json")).value(stage, 0.0), 0) << stage;
    ASSERT_RUNS("check", "teapot.ase", "--timings", "check.json");
    EXPECT_THAT(read_text("check.json"), testing::AllOf(HasSubstr("frames"), Not(HasSubstr("draw"))));
    ASSERT_RUNS("convert", "crate.obj", "--b-green", "down", "-o", "map.png", "--timings", "convert.json");
    ASSERT_RUNS("export", "crate.obj", "--spot", "green-flipped", "-o", "spot.glb", "--timings", "spot.json");
    for (const char* file : {"convert.json", "spot.json"})
        EXPECT_GT(Json::parse(read_text(file)).value("images", 0.0), 0) << file;
}

TEST_F(Commands, CheckReportsTheCrate) {
    const Json json = report({"crate.obj"});
    const Json expected = Json::parse(R"({"file": "crate.obj", "format": "obj", "objects": 1, "positions": 8,
        "triangles": 12, "area": 24, "bounds": {"min": [-1, -1, -1], "max": [1, 1, 1]}, "frames": 24, "vertices": 24,
        "charts": 6, "ledger_other": {"stored_tangents": 0, "second_uv_set": 0, "colors": 0, "weights": 0},
        "ledger": {"positions": 8, "material": 0, "smoothing": 0, "uv_seam": 16, "mirror": 0,
        "rotation": 0, "fan": 0, "other": 0}})");
    for (const auto& entry : expected.items())
        EXPECT_EQ(json.at(entry.key()), entry.value()) << entry.key();
    EXPECT_EQ(json.at("pipeline").at("tangents"), "mikktspace");
    EXPECT_EQ(json.at("normal_maps").at(0).at("green"), "down");
    const Json& finding = json.at("findings").at(0);
    EXPECT_EQ(finding.at("id"), "green-flipped");
    for (const char* key : {"severity", "count", "message", "fix", "blame", "faces"})
        EXPECT_TRUE(finding.contains(key)) << key;
    EXPECT_FALSE(json.contains("difference"));
    EXPECT_EQ(report({"crate.obj", "--b-green", "up"}).at("difference").at("max"), 0);
    EXPECT_GT(report({"crate.obj", "--b-green", "down"}).at("difference").at("mean"), 5);
}

TEST_F(Commands, CheckFailsAsItIsTold) {
    write("warning.obj", triangle_obj + "f 1/1 1/1 2/2\n");
    EXPECT_EQ(run({"check", "crate.obj"}).status, 1);
    EXPECT_EQ(run({"check", "crate.obj", "--fail-on", "never"}).status, 0);
    EXPECT_EQ(run({"check", "warning.obj"}).status, 0);
    EXPECT_EQ(run({"check", "warning.obj", "--fail-on", "warning"}).status, 1);
    EXPECT_EQ(run({"check", "absent.obj", "--fail-on", "never"}).status, 2);
    EXPECT_EQ(run({"check", "--ignore", "no-uvs", "crate.obj"}).status, 1);
    const Outcome ignored = run({"check", "--ignore", "no-uvs,green-flipped", "crate.obj"});
    EXPECT_EQ(ignored.status, 0);
    EXPECT_THAT(ignored.out, testing::AllOf(HasSubstr("1 finding ignored"), Not(HasSubstr("Nothing is wrong"))));
    EXPECT_THAT(run({"check", "crate.obj", "--green", "down"}).out,
                HasSubstr("of \"crate_normal.png\" matches the current settings."));
    EXPECT_THAT(run({"check", "crate.obj", "--normal-map", "lines"}).out, HasSubstr("No normal map was tested"));
}

TEST_F(Commands, CheckWalksAFolderInOrderPastABadFile) {
    Texts expected{"art/a.ase", "art/b.glb"};
    write("art/a.ase", read_text("teapot.ase")); // The slowest comes first.
    write("art/b.glb", "no model");
    for (int i = 10; i < 30; ++i)
        write(expected.emplace_back(fmt::format("art/c/{}.obj", i)), triangle_obj);
    write("art/package.json", "{}");
    write("art/.git/hidden.obj", triangle_obj);
    Texts files;
    for (const Json& json : reports({"art"})) {
        files.push_back(json.at("file"));
        EXPECT_EQ(json.contains("error"), files.back() == "art/b.glb");
    }
    EXPECT_EQ(files, expected);
    const Outcome outcome = run({"check", "art"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.out, HasSubstr("22 models: 0 with errors, 0 with warnings only, 21 clean, 1 unreadable"));
}

TEST_F(Commands, EveryExportOpensAgain) {
    const Json original = report({"teapot.ase"});
    for (const char* output : {"out.glb", "out.obj", "out.json"}) {
        ASSERT_RUNS("export", "teapot.ase", "-o", output);
        const Json copy = report({output});
        EXPECT_EQ(copy.at("triangles"), original.at("triangles")) << output;
        EXPECT_NEAR(copy.at("area"), original.at("area"), 1e-3) << output;
        EXPECT_NEAR(copy.at("bounds").at("max").at(1), original.at("bounds").at("max").at(1), 1e-5) << output;
    }
    EXPECT_EQ(report({"out.glb"}).at("pipeline").at("tangents"), "file");
    ASSERT_RUNS("export", "teapot.ase", "-o", "thick.glb", "--thickness", "on");
    EXPECT_THAT(glb_json("thick.glb").dump(), HasSubstr("_THICKNESS"));
    EXPECT_THAT(glb_json("out.glb").dump(), Not(HasSubstr("_THICKNESS")));
}

TEST_F(Commands, TheLedgerSumsToTheExportsVertexCount) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        Texts flags{write(fmt::format("{}.obj", seed), soup_as_obj(seed)).string(), "--tangents",
                    std::string(name_of(computed_presets[seed % computed_presets.size()]))};
        for (const SplitRule& rule : split_rules())
            flags.insert(flags.end(),
                         {"--split-" + std::string(rule.name), std::array{"on", "off", "preset"}[random() % 3]});
        const Json json = report(flags);
        std::size_t sum = 0;
        for (const Json& row : json.at("ledger"))
            sum += row.get<std::size_t>();
        flags.insert(flags.begin(), {"export", "-o", "out.glb", "--force"});
        ASSERT_EQ(run(flags).status, 0);
        EXPECT_EQ(sum, json.at("vertices"));
        EXPECT_EQ(sum, vertices_in_glb("out.glb"));
    }
}

TEST_F(Commands, ASpotIsSmallAndStillShowsItsFinding) {
    const Texts unsplit{"mirrored_patch.obj", "--split-mirror", "off", "--split-rotation", "off"};
    ASSERT_EQ(report(unsplit).at("findings").at(0).at("id"), "mirror-not-split");
    Texts arguments{"export", "--spot", "mirror-not-split", "-o", "spot.glb"};
    arguments.insert(arguments.end(), unsplit.begin(), unsplit.end());
    ASSERT_EQ(run(arguments).status, 0);
    const Json spot = report({"spot.glb"});
    EXPECT_LT(spot.at("triangles"), report(unsplit).at("triangles"));
    EXPECT_THAT(spot.at("findings").dump(), HasSubstr("mirror-not-split"));
}

TEST_F(Commands, ConvertCuresTheCrate) {
    ASSERT_RUNS("convert", "crate.obj", "--green", "down", "--b-green", "up", "--bits", "16", "-o", "fixed.png");
    EXPECT_EQ(image_at("fixed.png").bits, 16);
    const Json json = report({"crate.obj", "--normal-map", "fixed.png"});
    EXPECT_EQ(json.at("normal_maps").at(0).at("green"), "up");
    EXPECT_EQ(json.at("findings"), Json::array());
}

const std::string hostile = is_posix ? "a\33[2J\n```$(touch pwned)'\"\u202E\xFF{}%s" : "a```$(touch pwned)'\u202E{}%s";

TEST_F(Commands, AnObjectSpaceMapIsInTheFilesOwnAxes) {
    write("flat.obj", triangle_obj);
    write("object.png", plain_png({0.5F, 0.5F, 1, 1}));
    for (const std::string up : {"y", "z"}) {
        ASSERT_RUNS("convert", "flat.obj", "--up", up, "--normal-map", "object.png", "--object-space", "on", "-o",
                    up + ".png");
        EXPECT_LT(distance(vec3(image_at(up + ".png").texel(3, 12)), vec3(0.5F, 0.5F, 1)), 0.01F) << up;
    }
}

TEST_F(Commands, ConvertTellsApartMapsOfOneName) {
    write("two.obj", "mtllib two.mtl\nusemtl body\n" + triangle_obj + "usemtl head\nf 3/3 2/2 1/1\n");
    write("two.mtl", "newmtl body\nnorm body/normal.png\nnewmtl head\nnorm head/normal.png\n");
    write("body/normal.png", plain_png({0.5F, 0.5F, 1, 1}));
    write("head/normal.png", plain_png({0.8F, 0.5F, 0.9F, 1}));
    EXPECT_THAT(run({"convert", "two.obj", "-o", "out.png"}).err, HasSubstr("normal 2.png, normal.png"));
    for (const auto& [name, red] : {std::pair("normal.png", 0.5F), {"normal 2.png", 0.8F}, {"head/normal.png", 0.8F}}) {
        ASSERT_RUNS("convert", "two.obj", "--map", name, "-o", "out.png", "--force");
        EXPECT_NEAR(image_at("out.png").texel(3, 12).r, red, 0.01) << name;
    }
}

TEST_F(Commands, GreenActsOnlyWhereANormalMapDoes) {
    const auto difference = [](Texts words) {
        words.insert(words.end(), {"--json", "--b-green", "down"});
        return nlohmann::json::parse(run(words).out)["difference"]["max"].get<float>();
    };
    Image ramp = make_image(16, 16);
    for (int at = 0; at < 256; ++at)
        ramp.set_texel(at % 16, at / 16, vec4(vec3(static_cast<float>(at) / 256), 1));
    write("ramp.png", encode_png(ramp));
    write("bumpy.mtl", "newmtl m\nbump ramp.png\n");
    write("bumpy.obj", "mtllib bumpy.mtl\nusemtl m\n" + triangle_obj);
    write("no_uvs.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write("tilt.png", plain_png({0.5F, 0.8F, 0.9F, 1}));
    EXPECT_EQ(difference({"check", "bumpy.obj"}), 0);
    EXPECT_EQ(difference({"check", "no_uvs.obj", "--normal-map", "tilt.png"}), 0);
    EXPECT_NEAR(difference({"check", "bumpy.obj", "--normal-map", "tilt.png"}), 73.7, 0.5);
}

TEST_F(Commands, AnUnreadableImageIsNamedWithoutItsFolder) {
    fs::resize_file("crate_normal.png", std::uintmax_t{9} << 30);
    const std::string report = run({"check", fs::absolute("crate.obj").string(), "--json"}).out;
    EXPECT_THAT(nlohmann::json::parse(report)["findings"][0]["message"].get<std::string>(),
                testing::StartsWith("crate_normal.png: is over the limit"));
}

TEST_F(Commands, ExportsOfOneNameShareTheirImages) {
    ASSERT_RUNS("export", "crate.obj", "-o", "both.obj");
    ASSERT_RUNS("export", "crate.obj", "-o", "both.json");
    fs::remove("both.json");
    EXPECT_THAT(run({"export", "crate.obj", "--green", "down", "-o", "both.json"}).err, HasSubstr("already exists"));
}

TEST_F(Commands, ConvertRecognisesAnObjectSpaceMap) {
    ASSERT_RUNS("shot", "crate.obj", "--green", "down", "--up", "z", "--space", "uv", "--mode", "shading-normal",
                "--bare", "--size", "512x512", "-o", "object.png");
    const Outcome converted = run({"convert", "crate.obj", "--normal-map", "object.png", "-o", "tangent.png"});
    EXPECT_THAT(converted.err,
                testing::AllOf(HasSubstr("made for: Object space"), HasSubstr("a quarter turn about X")));
    const Outcome compared =
        run({"check", "crate.obj", "--json", "--green", "down", "--b-green", "up", "--b-normal-map", "tangent.png"});
    EXPECT_LT(nlohmann::json::parse(compared.out)["difference"]["mean"].get<float>(), 2);
}

TEST_F(Commands, ATangentSpaceMapIsRefusedAsObjectSpace) {
    EXPECT_THAT(run({"convert", "crate.obj", "--object-space", "on", "-o", "out.png"}).err,
                HasSubstr("not an object-space map"));
}

TEST_F(Commands, HostileNamesStayTextInReports) {
    write("evil.mtl", "newmtl m\nmap_Kd gone\33]0;x\a.png\n");
    const std::string file = write(hostile + ".obj", "mtllib evil.mtl\nusemtl m\n" + triangle_obj).string();
    for (const Texts& arguments : {Texts{"check", file},
                                   {"check", file, "--json"},
                                   {"check", hostile + ".glb"},
                                   {"check", file, "--mode", hostile},
                                   {"check", file, "--x" + hostile},
                                   {"export", file, "-o", "x.glb"}}) {
        const Outcome outcome = run(arguments);
        EXPECT_NE(outcome.out + outcome.err, "");
        std::istringstream lines(outcome.out + outcome.err);
        for (std::string line; std::getline(lines, line);)
            EXPECT_EQ(line, printable(line));
    }
    EXPECT_THAT(findings_in(report({file})), Contains(Key("missing-texture")));

    const Settings settings{.texture = fs::absolute("crate_normal.png").string()};
    Document document(std::make_shared<const Model>(load_model(file)));
    const std::string markdown = as_markdown(make_report(document, settings, {}), settings);
    EXPECT_THAT(markdown, HasSubstr("\n````\n")); // Longer than the name's own fence.
    EXPECT_THAT(markdown, testing::ContainsRegex("--texture .?crate_normal.png"));
    EXPECT_THAT(markdown, Not(HasSubstr("\33")));
    EXPECT_THAT(markdown, Not(HasSubstr(folder.path().filename().string())));
}

TEST_F(Commands, ACopiedCommandLineGivesAShellTheSameWords) {
    SKIP_UNLESS_POSIX();
    const std::string quotable = "it's `touch pwned`; $HOME *";
    const std::string line = command_line("-" + hostile, {.hidden = {quotable}});
    EXPECT_EQ(line, printable(line));
    write("copied.sh", "tbnscope() { printf '%s|' \"$@\" >words; }\n" + line);
    ASSERT_EQ(std::system("bash copied.sh"), 0);
    EXPECT_EQ(read_text("words"), "shot|./-" + hostile + "|--hide|" + quotable + "|-o|view.png|");
    EXPECT_FALSE(fs::exists("pwned"));
}

TEST_F(Commands, ACopiedCommandIsQuotedForEachShell) {
    const Settings settings = with_assignments({}, {{"camera", {"10,20"}}});
    EXPECT_EQ(command_line("Bo's 100%.obj", settings, Shell::powershell),
              "tbnscope shot 'Bo''s 100%.obj' --camera '10,20' -o view.png");
    EXPECT_EQ(command_line("Bo's 100%.obj", settings, Shell::cmd),
              R"(tbnscope shot "Bo's 100"^%".obj" --camera "10,20" -o view.png)");
}

} // namespace
} // namespace tbn::test
