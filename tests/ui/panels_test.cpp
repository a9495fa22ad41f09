// The panels, the viewport and the layout.

#include "app/ui/actions.hpp"
#include "tests/cli/two_crates.hpp"
#include "tests/ui/robot.hpp"

namespace tbn::test {
namespace {

class Panels : public Sandbox, public Robot {
protected:
    std::size_t vertices() const { return scene().a.pane.vertices->values.size(); }

    void expect_tidy(const std::string& what, const std::set<std::string>& behind = {}) const {
        SCOPED_TRACE(what);
        for (const auto& [key, rect] : ui.rects) {
            if (behind.contains(key))
                continue;
            EXPECT_TRUE(all(greaterThanEqual(rect.at, ivec2(0))) && all(lessThanEqual(vec2(rect.end()), screen)))
                << key;
            const Rect inner{rect.at + 1, rect.size - 2};
            for (const auto& [other, other_rect] : ui.rects)
                EXPECT_FALSE(key < other && !behind.contains(other) && inner.overlaps(other_rect))
                    << key << ", " << other;
        }
    }
    std::set<std::string> keys() const {
        std::set<std::string> all;
        for (const auto& entry : ui.rects)
            all.insert(entry.first);
        return all;
    }
};

TEST_F(Panels, RuleSwitchesChangeTheFramesAndCanBeUndone) {
    click("sample=Mirrored patch");
    EXPECT_EQ(vertices(), 40);
    EXPECT_TRUE(shows("split-mirror:count"));
    const Image before = picture();
    click("split-mirror");
    EXPECT_EQ(settings.a.split_mirror, false);
    click("split-rotation");
    EXPECT_EQ(vertices(), 35);
    EXPECT_FALSE(picture() == before);
    EXPECT_TRUE(shows("finding=mirror-not-split"));

    press("Ctrl+Z");
    EXPECT_EQ(settings.a.split_rotation, std::nullopt);
    press("Ctrl+Z");
    EXPECT_TRUE(picture() == before);
    press("Ctrl+Shift+Z");
    EXPECT_EQ(settings.a.split_mirror, false);

    choose("tangents", "lengyel");
    EXPECT_EQ(scene().a.recipe.preset, Preset::lengyel);
    EXPECT_EQ(settings.a.split_mirror, std::nullopt);
    click("pipeline-b");
    choose("b-tangents", "sized");
    EXPECT_EQ(scene().b.value().recipe.preset, Preset::sized);
    EXPECT_EQ(settings.a.tangents, Preset::lengyel);
}

TEST_F(Panels, ASettingThatTheModelCannotTakeIsTakenBack) {
    drop({"mirrored_patch.obj"});
    choose("tangents", "file");
    EXPECT_EQ(dialog(), "That did not work");
    EXPECT_EQ(settings.a.tangents, Preset::automatic);
    EXPECT_FALSE(viewer.history.can_undo());
}

TEST_F(Panels, EverySettingHasAWidget) {
    screen = {900, 2400};
    drop({"tentacle.json"});
    for (const std::string title : {"File", "Camera and light", "Thickness", "Comparison", "Overlays",
                                    "Weighting and normals", "Materials", "Objects"})
        click("section:" + title);
    click("object=" + scene().model->mesh.objects[0].name);
    std::set<std::string> seen;
    const auto look = [&] {
        for (const std::string& key : keys())
            seen.insert(key.substr(0, key.find_first_of("=:")));
    };
    look();
    click("pipeline-b");
    look();
    for (const std::string item : {"Screenshot…", "Export mesh…", "Convert normal map…"}) {
        click("menu:File");
        click("action:" + item);
        look();
        click("dialog-cancel");
    }
    drop({source_path("tests/fuzz/seeds/dump/strip.csv")});
    look();
    for (const Setting& setting : setting_table())
        EXPECT_TRUE(seen.contains(setting.name)) << setting.name;
}

TEST_F(Panels, AClickInspectsAndADragMovesTheCamera) {
    drop({"crate.obj"});
    const vec2 place = center_of("viewport") - vec2(80, 0);
    drag(place, place);
    settle();
    ASSERT_EQ(settings.selection.kind, Selection::Kind::face);
    click("inspector-copy");
    EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("N         "));
    EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr("Crate"));

    const Settings before = settings;
    drag(place, place + vec2(60, 0));
    EXPECT_NE(settings.view.camera.yaw, before.view.camera.yaw);
    EXPECT_TRUE(settings.selection == before.selection);
    drag(place, place + vec2(60, 0), ImGuiMouseButton_Middle);
    EXPECT_TRUE(settings.view.focus.has_value());
    EXPECT_FALSE(viewer.history.can_undo());
    press("Home");
    EXPECT_FALSE(settings.view.focus.has_value());
    press("Escape");
    EXPECT_TRUE(viewer.inspection().sections.empty());
}

TEST_F(Panels, ALedgerRowMarksItsVertices) {
    drop({"mirrored_patch.obj"});
    const Image before = picture();
    click("ledger=mirror");
    EXPECT_TRUE(settings.selection == (Selection{.kind = Selection::Kind::ledger, .row = Split::mirror}));
    EXPECT_FALSE(picture() == before);
    click("ledger=mirror");
    EXPECT_TRUE(picture() == before);
}

TEST_F(Panels, AFindingIsShownComparedAndRepaired) {
    drop({"crate.obj"});
    click("finding=green-flipped");
    EXPECT_FALSE(settings.view.camera == Camera{});
    click("before-after");
    EXPECT_EQ(settings.compare, Compare::side);
    EXPECT_EQ(settings.b.value().green, Green::down);
    click("apply-cure");
    EXPECT_EQ(settings.a.green, Green::down);
    EXPECT_FALSE(shows("finding=green-flipped"));

    press("Ctrl+Z");
    const std::string original = read_text("crate_normal.png");
    click("repair-map");
    click("browser-choose");
    EXPECT_EQ(scene().model->materials[0].normal_map.value().source.path, fs::absolute("crate_normal_fixed.png"));
    EXPECT_EQ(scene().diagnosis->maps.at(0).green, Green::up);
    EXPECT_FALSE(shows("finding=green-flipped"));
    EXPECT_TRUE(read_text("crate_normal.png") == original);
}

TEST_F(Panels, ALooseMapIsOfferedButNotToASample) {
    write("crate.mtl", "newmtl crate\n");
    drop({"crate.obj"});
    EXPECT_FALSE(shows("finding=green-flipped"));
    click("bind-offer");
    EXPECT_TRUE(shows("finding=green-flipped"));
    for (const char* title : {"Crate", "Teapot"}) { // The crate's map is then beside the teapot.
        viewer.opener.open_sample(*std::ranges::find(samples(), title, &Sample::title));
        settle();
        EXPECT_FALSE(shows("bind-offer"));
    }
}

TEST_F(Panels, ANameInAnotherScriptGetsItsLetters) {
    EXPECT_EQ(ui.type.bold->FindGlyphNoFallback(U'Ж'), nullptr);
    drop({write("Жук.obj", triangle_obj)});
    EXPECT_NE(ui.type.bold->FindGlyphNoFallback(U'Ж'), nullptr);
}

TEST_F(Panels, ACureThatIsAFaultCannotBeApplied) {
    ASSERT_RUNS("convert", "crate.obj", "--green", "down", "--b-green", "up", "-o", "right.png");
    Image map = image_at("right.png");
    for (std::size_t red = 0; red < map.bytes.size(); red += 4)
        std::swap(map.bytes[red], map.bytes[red + 1]);
    write("crate_normal.png", encode_png(map));
    drop({"crate.obj"});
    ASSERT_TRUE(shows("finding=channels-swapped"));
    EXPECT_TRUE(shows("before-after") && shows("repair-map"));
    EXPECT_FALSE(shows("apply-cure"));
}

TEST_F(Panels, ObjectsAreHiddenIsolatedFramedMovedAndFound) {
    drop({"teapot.ase"});
    click("section:Objects");
    click("hide=Lid");
    EXPECT_EQ(settings.hidden, std::set<std::string>{"Lid"});
    click("object=Spout");
    click("object-isolate");
    EXPECT_EQ(settings.hidden, (std::set<std::string>{"Body", "Handle", "Lid"}));
    click("object-frame");
    EXPECT_GT(settings.view.focus.value().center.x, 1);
    click("object-show-all");
    EXPECT_TRUE(settings.hidden.empty());
    drag(center_of("transform:Move"), center_of("transform:Move") + vec2(30, 0));
    settle();
    EXPECT_GT(settings.moves.at("Spout").offset.y, 0);
    press("Ctrl+Z");
    EXPECT_TRUE(settings.moves.empty());
    click("object-search");
    type("hand");
    EXPECT_TRUE(shows("object=Handle"));
    EXPECT_FALSE(shows("object=Body"));
}

TEST_F(Panels, EscapeClosesAMenuOrAListAndNothingElse) {
    drop({"mirrored_patch.obj"});
    click("ledger=mirror");
    for (const auto& [opener, entry] : {std::pair("menu:File", "action:Quit"), {"mode", "mode=lit"}}) {
        click(opener);
        ASSERT_TRUE(shows(entry));
        press("Escape");
        EXPECT_FALSE(shows(entry));
    }
    EXPECT_EQ(settings.selection.kind, Selection::Kind::ledger);
    press("Shift+F12");
    click("size:choices");
    press("Escape");
    EXPECT_EQ(dialog(), "Screenshot");
    press("Escape");
    EXPECT_EQ(dialog(), "");
}

TEST_F(Panels, NothingIsClippedOrOverlapsAt1280x720) {
    expect_tidy("the first screen");
    for (const char* model : {"teapot.ase", "crate.obj"}) {
        drop({model});
        expect_tidy(model);
    }
    for (const char* key : {"section:Overlays", "section:Inspector", "ledger=fan", "compare"})
        EXPECT_TRUE(shows(key)) << key;
    EXPECT_GT(ui.viewport.size.x, 640);
    const std::set<std::string> panels = keys();
    for (const char* key : {"Ctrl+O", "Shift+F12", "Ctrl+S", "Ctrl+E", "?"}) {
        press(key);
        EXPECT_NE(dialog(), "");
        expect_tidy(key, panels);
        press("Escape");
    }
    screen = {2560, 1440};
    ui.display_scale = 2;
    settle();
    expect_tidy("at twice the scale");
    EXPECT_EQ(keys(), panels);
}

TEST(Actions, NoKeyHasTwoMeanings) {
    std::set<std::string_view> keys;
    for (const ui::Action& action : ui::actions())
        EXPECT_TRUE(action.key.empty() || keys.insert(action.key).second) << action.key;
}

TEST_F(Panels, APropIsBoundDiagnosedAndRepairedForUnity) {
    write_two_crates();
    drop({"prop/prop.obj"});
    click("bind-offer");
    choose("engine", "unity");
    EXPECT_TRUE(shows("finding=green-flipped"));
    click("repair-maps");
    click("browser-choose");
    EXPECT_TRUE(fs::exists("prop/prop_repaired/prop_Lid_Normal_OpenGL.png"));
    EXPECT_EQ(scene().diagnosis->maps.size(), 2);
    EXPECT_FALSE(shows("finding=green-flipped"));
}

TEST_F(Panels, AnImageIsDroppedOnOneSlotAndCleared) {
    write_two_crates();
    drop({"prop/prop.obj"});
    ui::drop_files(ui, {"crate_normal.png"}, center_of("bind=Box:normal"));
    settle();
    EXPECT_FALSE(scene().model->materials[0].normal_map);
    EXPECT_TRUE(scene().model->materials[1].normal_map);
    click("bind=Box:normal");
    click("slot-clear");
    EXPECT_FALSE(scene().model->materials[1].normal_map);
    drop({"prop/textures"});
    EXPECT_EQ(settings.bindings.size(), 4);
}

TEST_F(Panels, AColumnOfADumpIsCorrected) {
    drop({source_path("tests/fuzz/seeds/dump/strip.csv")});
    EXPECT_FALSE(scene().model->mesh.tangents.empty());
    choose("columns=tangent", "none");
    EXPECT_TRUE(scene().model->mesh.tangents.empty());
}

TEST_F(Panels, OneClickShowsWhatEachSplitRuleChanges) {
    for (const SplitRow& split : split_table()) {
        if (!split.rule)
            continue;
        ui::show_rule(ui, split);
        settle();
        ASSERT_TRUE(scene().b) << split.name;
        EXPECT_GT(scene().b->difference.value().max, 10) << split.name;
        EXPECT_TRUE(settings.view.focus.has_value()) << split.name;
        EXPECT_EQ(settings.view.overlays.bits, 0);
    }
}

TEST_F(Panels, TheWindowChoosesALookThatSuits) {
    click("sample=Supply crate");
    EXPECT_EQ(settings.view.mode, Mode::studio);
    EXPECT_TRUE(shows("normal-map:crate_normal.png"));
    drop({"teapot.ase"});
    EXPECT_EQ(settings.view.mode, Mode::lit);
    const vec2 engine = center_of("engine");
    drag(center_of("viewport"), center_of("viewport"));
    choose("mode", "sss");
    EXPECT_GT(std::abs(settings.view.light.x), 150);
    EXPECT_EQ(center_of("engine"), engine);
    EXPECT_NE(settings.view.overlays.bits, 0);
    choose("compare", "rules");
    EXPECT_EQ(settings.view.overlays.bits, 0);
    click("fly-to-difference");
    EXPECT_TRUE(settings.view.focus.has_value());
}

} // namespace
} // namespace tbn::test
