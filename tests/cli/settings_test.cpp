// The table of settings, saved views and preferences.

#include "app/platform/folders.hpp"
#include "app/settings/preferences.hpp"
#include "meshproc/error.hpp"
#include "tests/cli/sandbox.hpp"

#include <fmt/format.h>

namespace tbn::test {
namespace {

using SettingsTest = Sandbox;

/// Values that the setting accepts. A new setting of free text needs a line here.
Texts examples_of(const Setting& setting) {
    static const Assignments typed{
        {"columns", {"position=A,uv=B"}},
        {"bind", {"a:b:normal=n=1.png", "*:color=none"}},
        {"bone", {"a b", "--force"}},
        {"camera", {"-30.5,10", "1e-07,-89,0.33333334"}},
        {"focus", {"-1,2,3,0.1"}},
        {"uv-focus", {"0.5,0.5,0,2"}},
        {"light", {"-180,0"}},
        {"hide", {"Lid", "[a,b]", "-x", "茶"}},
        {"transform", {"a=b=1,2,3,4,5,6,-1,2,0.5"}},
        {"select", {"vertex:7.2", "edge:0.1", "face:9", "ledger:uv_seam", "ledger:other", "finding:green-flipped"}},
        {"size", {"1x16384"}},
        {"strength", {"-0.5"}},
        {"uv-set", {"1"}},
        {"b-strength", {"2"}},
        {"b-uv-set", {"0"}},
        {"sss-color", {"0,0.1,1"}},
        {"map", {"n.png"}}};
    const Shape& shape = setting.shape;
    Texts values = shape.choices;
    if (shape.control == Control::number)
        values.push_back(fmt::to_string(shape.min + (shape.max - shape.min) / 7));
    if (shape.control == Control::number || shape.control == Control::integer)
        values.insert(values.end(), {fmt::to_string(shape.min), fmt::to_string(shape.max)});
    if (shape.control == Control::any_of)
        values.insert(values.end(), {"none", shape.choices[0] + "," + shape.choices[2]});
    if (shape.control == Control::image)
        values.emplace_back("my map.png");
    if (const auto found = typed.find(setting.name); found != typed.end())
        values.insert(values.end(), found->second.begin(), found->second.end());
    return values;
}

Settings through_json(const Settings& settings) {
    return parse_saved_view(as_json(make_saved_view(settings, {{"m.obj", ""}}, "")), "view").settings;
}

Settings through_flags(const Settings& settings) {
    return with_assignments({}, parse_settings_flags(flags_of(settings)));
}

std::string problem_with(std::string_view json) {
    try {
        parse_saved_view(json, "v.json");
    } catch (const Error& error) {
        return error.what();
    }
    return "none";
}

std::string view_with(std::string_view settings) {
    return fmt::format(R"({{"tbnscope-view": 1, "inputs": [{{"name": "m.obj"}}], "settings": {{{}}}}})", settings);
}

TEST_F(SettingsTest, EveryValueSurvivesFlagsAndJson) {
    Settings piled_up;
    for (const Setting& setting : setting_table()) {
        bool changes_something = false;
        for (const std::string& value : examples_of(setting)) {
            SCOPED_TRACE(setting.name + " " + value);
            const Assignments one{{setting.name, {value}}};
            const Settings alone = with_assignments({}, one);
            EXPECT_EQ(setting.get(alone), Texts{value});
            changes_something |= alone != Settings{};
            piled_up = with_assignments(piled_up, one);
            for (const Settings& settings : {alone, piled_up}) {
                EXPECT_EQ(assignments_of(through_json(settings)), assignments_of(settings));
                EXPECT_TRUE(through_json(settings) == settings);
            }
            EXPECT_TRUE(through_flags(alone) == alone);
        }
        EXPECT_TRUE(changes_something || setting.name == "textures") << setting.name; // A view names no folder.
        EXPECT_EQ(assignments_of(through_flags(piled_up)), assignments_of(piled_up)) << setting.name;
    }
    EXPECT_EQ(flags_of({}), Texts());
}

TEST_F(SettingsTest, BStartsAsACopyOfA) {
    const Settings settings =
        with_assignments({}, {{"b-fault", {"srgb"}}, {"green", {"down"}}, {"split-fans", {"on"}}});
    Pipeline expected = settings.a;
    expected.fault = Fault::srgb;
    EXPECT_TRUE(settings.b == expected);
    EXPECT_EQ(settings.a.fault, Fault::none);
}

TEST_F(SettingsTest, BsPresetResetsOnlyItsWeightingAndRules) {
    const Settings settings = with_assignments({}, {{"green", {"down"}},
                                                    {"weighting", {"none"}},
                                                    {"split-mirror", {"off"}},
                                                    {"b-split-fans", {"off"}},
                                                    {"b-tangents", {"sized"}}});
    EXPECT_TRUE(settings.b == (Pipeline{.tangents = Preset::sized, .split_fans = false, .green = Green::down}));
    EXPECT_EQ(settings.a.split_mirror, false);
}

TEST_F(SettingsTest, AnUnsetBIsTheOtherPreset) {
    EXPECT_EQ(pipeline_b({}, Preset::crytek).tangents, Preset::mikktspace);
    EXPECT_EQ(pipeline_b({}, Preset::file).tangents, Preset::mikktspace);
    EXPECT_EQ(pipeline_b({}, Preset::mikktspace).tangents, Preset::crytek);
}

TEST_F(SettingsTest, AFlagOverridesItsEngineInAnyOrder) {
    const Pipeline a = with_assignments({}, parse_settings_flags({"--green", "up", "--engine", "unreal"})).a;
    EXPECT_EQ(a.tangents, Preset::mikktspace);
    EXPECT_EQ(a.green, Green::up);
    EXPECT_EQ(with_assignments({}, {{"engine", {"unreal"}}}).a.shader, ShaderRule::pixel);
}

TEST_F(SettingsTest, DamagedAndNewerViewsSayWhatIsWrong) {
    EXPECT_EQ(problem_with(view_with(R"("bare": true, "wipe": 0.25)")), "none");
    EXPECT_THAT(problem_with(view_with("").substr(0, 40)), HasSubstr("v.json: the saved view is damaged"));
    EXPECT_THAT(problem_with(R"({"tbnscope-view": 99})"), HasSubstr("newer tbnscope"));
    EXPECT_THAT(problem_with(R"({"tbnscope-view": -1})"), HasSubstr("damaged"));
    EXPECT_THAT(problem_with(R"({"tbnscope-view": 1, "settings": {}, "inputs": []})"), HasSubstr("names no model"));
    EXPECT_THAT(problem_with(view_with(R"("mode": "lot")")), HasSubstr("The nearest is lit"));
    EXPECT_THAT(problem_with(view_with(R"("mod": "lit")")), HasSubstr("The nearest is mode"));
    EXPECT_THAT(problem_with(view_with(R"("mode": null)")), HasSubstr("Expected one value"));
    EXPECT_THAT(problem_with(view_with(R"("size": "99999x2")")), HasSubstr("16384"));
    EXPECT_THAT(problem_with(std::string(100'000, '[')), HasSubstr("256 levels"));
}

TEST_F(SettingsTest, AViewCannotReachIntoFolders) {
    EXPECT_EQ(parse_saved_view(view_with(R"("texture": "/a/b/c.png")"), "v").settings.texture, "c.png");
    write("private/secret.png", read_text("crate_normal.png"));
    const SavedView view = parse_saved_view(view_with(R"("texture": "private\\secret.png")"), "v");
    EXPECT_EQ(reopen(view, fs::absolute("v.json"), "crate.obj", {}).missing_images,
              Texts{is_posix ? "private\\secret.png" : "secret.png"});
}

TEST_F(SettingsTest, AScreenshotOfFormat1OpensWhole) {
    const SavedView view = require_saved_view(source_path("tests/data/screenshot-format-1.png"));
    const Settings expected{
        .a = {.tangents = Preset::sized,
              .split_mirror = false,
              .rotation_angle = 45,
              .normal_map = "lines",
              .green = Green::up},
        .b = Pipeline{.tangents = Preset::crytek, .rotation_angle = 45, .normal_map = "lines", .green = Green::down},
        .view = {.mode = Mode::stripes, .overlays = {0b1010}, .camera = {-20, 15, 1.5F}, .light = {10, 20}},
        .texture = "checker",
        .compare = Compare::wipe,
        .wipe = 0.25F,
        .size = {96, 64},
        .hidden = {"Spout"},
        .moves = {{"Lid", Move{.offset = {0, 0.5F, 0}}}},
        .selection = {Selection::Kind::edge, 3 * 7 + 2}};
    EXPECT_EQ(assignments_of(view.settings), assignments_of(expected));
    ASSERT_EQ(view.inputs.size(), 1);
    EXPECT_EQ(view.inputs[0].name, "teapot.ase");
    EXPECT_THAT(
        view.inputs[0].hash,
        testing::AllOf(testing::SizeIs(16), testing::Each(testing::AnyOfArray(std::string("0123456789abcdef")))));
    EXPECT_THAT(view.renderer, HasSubstr("llvmpipe"));
}

TEST_F(SettingsTest, PreferencesOfFormat1OpenWhole) {
    folder.write(config_folder() / "preferences.json", read_text(source_path("tests/data/preferences-format-1.json")));
    const Preferences expected{
        {1500, 900}, true, 1.25F, 300, 320, false, false, {{"Ledger", false}, {"Objects", true}}, {"/art/rock.glb"}};
    EXPECT_TRUE(load_preferences() == expected);
}

TEST_F(SettingsTest, PreferencesKeepWhatIsSoundAndWhatALaterReleaseWrote) {
    const fs::path file = folder.write(config_folder() / "preferences.json",
                                       R"({"zoom": 1e9, "left-width": 333, "recent": [1], "sections": 2, "later": 7})");
    Preferences preferences = load_preferences();
    EXPECT_TRUE(preferences == Preferences{.left_width = 333});
    add_recent(preferences, "crate.obj");
    save_preferences(preferences, load_preferences());
    EXPECT_TRUE(load_preferences() == preferences);
    EXPECT_THAT(read_text(file), HasSubstr("\"later\": 7"));
}

TEST_F(SettingsTest, TwoWindowsKeepEachOthersRecentFilesAndChoices) {
    const auto full = [](const char* name) { return utf8(fs::absolute(name)); };
    const Preferences start{.recent = {full("b.obj"), full("a.obj")}};
    save_preferences(start, {});
    Preferences first = start, second = start;
    add_recent(first, "one.obj");
    first.zoom = 2;
    add_recent(second, "two.obj");
    add_recent(second, "a.obj");
    second.sections["Ledger"] = false;
    save_preferences(first, start);
    save_preferences(second, start);
    EXPECT_TRUE(load_preferences() ==
                (Preferences{.zoom = 2,
                             .sections = {{"Ledger", false}},
                             .recent = {full("a.obj"), full("two.obj"), full("one.obj"), full("b.obj")}}));
}

} // namespace
} // namespace tbn::test
