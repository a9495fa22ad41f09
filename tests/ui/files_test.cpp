// Opening, dropping, cancelling, saving and reloading.

#include "app/platform/folders.hpp"
#include "app/ui/dialogs/dialogs.hpp"
#include "tests/ui/robot.hpp"

namespace tbn::test {
namespace {

class Files : public Sandbox, public Robot {
protected:
    /// Changes a file behind the window's back, and returns what the window then says.
    std::string notice_after_writing(const fs::path& file, std::string_view bytes) {
        ui.notice.clear();
        write(file, bytes);
        wait_until([&] { return !ui.notice.empty(); });
        settle();
        return ui.notice;
    }
};

TEST_F(Files, TheBrowserOpensAModelAndRecentFilesRememberIt) {
    write("art/mine.obj", triangle_obj);
    click("open");
    EXPECT_FALSE(shows("file=crate.mtl"));
    click("file=art");
    frames(30); // So that the next click is no double click.
    click("file=mine.obj");
    press("Enter");
    EXPECT_EQ(model_name(), "mine.obj");
    EXPECT_EQ(load_preferences().recent, std::vector{fs::absolute("art/mine.obj")});
}

TEST_F(Files, AFailedLoadKeepsTheModelAndItsSettings) {
    drop({"mirrored_patch.obj"});
    click("wire");
    const Settings before = settings;
    write("bad.glb", "no model");
    write("bad.png", "no image");
    write("bad.json", R"({"tbnscope-view": 99})");
    for (const std::string file : {"bad.glb", "bad.png", "bad.json", "absent.obj", "crate.mtl"}) {
        drop({file});
        click("problem-copy");
        EXPECT_THAT(ImGui::GetClipboardText(), HasSubstr(file));
        click("dialog-ok");
    }
    drop({"bad.glb", "crate_normal.png"});
    fs::remove("mirrored_patch.obj");
    settings.up = UpAxis::z; // This reads the file again.
    settle();
    EXPECT_EQ(model_name(), "mirrored_patch.obj");
    EXPECT_TRUE(settings == before);
}

TEST_F(Files, CancelKeepsWhatIsShown) {
    drop({"mirrored_patch.obj"});
    const Settings before = settings;
    const Image drawn = picture();
    const std::vector<std::function<void()>> starts{[&] { drop({"teapot.ase"}); }, [&] { click("split-mirror"); },
                                                    [&] { choose("mode", "thickness"); }};
    for (const auto& start : starts) {
        hold_work(true);
        start();
        wait_until([&] { return shows("cancel"); });
        click("cancel");
        hold_work(false);
        settle();
        EXPECT_EQ(model_name(), "mirrored_patch.obj");
        EXPECT_EQ(assignments_of(settings), assignments_of(before));
        EXPECT_TRUE(picture() == drawn);
    }
}

TEST_F(Files, CancelNeverLeavesThePictureOfOtherSettings) {
    drop({"mirrored_patch.obj"});
    hold_work(true);
    click("split-mirror");
    wait_until([&] { return scene().a.pipeline.split_mirror.has_value(); });
    click("split-mirror");
    click("cancel");
    hold_work(false);
    settle();
    EXPECT_TRUE(scene().a.pipeline == settings.a);
}

TEST_F(Files, DroppedImagesAreBoundByWhatTheyHold) {
    write("paint.png", asset_bytes("checker.png"));
    drop({"paint.png"});
    EXPECT_EQ(dialog(), "That did not work");
    press("Enter");
    for (const char* model : {"mirrored_patch.obj", "tentacle.json"}) {
        drop({"paint.png", "crate.mtl", model, "crate_normal.png"});
        EXPECT_EQ(model_name(), model);
        EXPECT_EQ(settings.texture, fs::absolute("paint.png"));
        EXPECT_EQ(settings.a.normal_map, fs::absolute("crate_normal.png"));
    }
    drop({"crate.obj", "crate.mtl", "crate_normal.png"});
    EXPECT_EQ(settings.a.normal_map, ""); // The model names it.
    EXPECT_EQ(dialog(), "");
}

TEST_F(Files, ScreenshotsOverwriteNothingAndRestoreTheirView) {
    drop({"mirrored_patch.obj"});
    click("split-mirror");
    press("F12");
    press("F12");
    EXPECT_EQ(image_at("tbnscope-mirrored_patch.png").width, ui.viewport.size.x);
    ASSERT_RUNS("shot", "--from", "tbnscope-mirrored_patch.png", "-o", "again.png");
    EXPECT_TRUE(image_at("again.png") == image_at("tbnscope-mirrored_patch-2.png"));

    press("Shift+F12");
    click("size:choices");
    click("size=1280x720");
    press("Enter");
    EXPECT_EQ(image_at("tbnscope-mirrored_patch-3.png").width, 1280);
    const Settings saved = settings;
    drop({"crate.obj"});
    drop({"tbnscope-mirrored_patch-3.png"});
    EXPECT_EQ(model_name(), "mirrored_patch.obj");
    EXPECT_TRUE(settings == saved);
}

TEST_F(Files, SavingAsksBeforeItReplaces) {
    drop({"mirrored_patch.obj"});
    write("mirrored_patch-view.json", "precious");
    press("Ctrl+S");
    click("browser-choose");
    EXPECT_EQ(read_text("mirrored_patch-view.json"), "precious");
    click("browser-choose");
    EXPECT_TRUE(require_saved_view("mirrored_patch-view.json").settings == settings);

    press("Ctrl+E");
    click("dialog-ok");
    click("browser-choose");
    ASSERT_RUNS("export", "mirrored_patch.obj", "-o", "same.glb");
    EXPECT_TRUE(read_text("mirrored_patch-export.glb") == read_text("same.glb"));
}

TEST_F(Files, AnExportKeepsTheModelsOwnMaps) {
    drop({"crate.obj"});
    settings.a.normal_map = "lines";
    settings.texture = "arrows";
    settle();
    ui::export_dialog(ui);
    settle();
    click("dialog-ok");
    click("browser-choose");
    const Model exported = load_model("crate-export.glb");
    EXPECT_EQ(exported.materials.at(0).normal_map.value_or(MapBinding{}).source.name, "crate_normal");
    EXPECT_FALSE(exported.materials.at(0).color_map);
}

TEST_F(Files, AViewAsksForWhatIsMissing) {
    write("far/away/mine.obj", triangle_obj);
    write("else/where/paint.png", asset_bytes("checker.png"));
    ASSERT_RUNS("shot", "far/away/mine.obj", "--texture", "else/where/paint.png", "--green", "down", "--size", "32x32",
                "-o", "view.png");
    drop({"view.png"});
    EXPECT_EQ(viewer.opener.missing_input(), "mine.obj");
    click("dialog-cancel");
    EXPECT_EQ(dialog() + model_name(), "");

    drop({"view.png", "far/away/mine.obj"});
    EXPECT_EQ(viewer.opener.missing_input(), "paint.png");
    click("dialog-cancel");
    EXPECT_EQ(settings.a.green, Green::down);
    EXPECT_EQ(settings.texture, "");

    viewer.preferences.recent.clear();
    drop({"view.png"});
    click("dialog-ok");
    type(fs::absolute("far/away/mine.obj"));
    press("Enter");
    EXPECT_EQ(viewer.opener.missing_input(), "paint.png");
    drop({"else/where/paint.png"});
    EXPECT_EQ(dialog(), "");
    EXPECT_EQ(settings.texture, "else/where/paint.png");
    EXPECT_EQ(settings.a.green, Green::down);
}

TEST_F(Files, AChangedFileReloadsAndAHalfWrittenOneDoesNot) {
    drop({write("mine.obj", triangle_obj), "crate_normal.png"});
    drag(center_of("viewport"), center_of("viewport") + 50.0F);
    settle();
    const Settings before = settings;
    const std::string two = triangle_obj + "v 1 1 0\nf 2/2 4/1 3/3\n";
    EXPECT_THAT(notice_after_writing("mine.obj", two), HasSubstr("Reloaded"));
    EXPECT_EQ(scene().model->mesh.face_count(), 2);
    EXPECT_TRUE(settings == before);

    const Image good = picture();
    EXPECT_THAT(notice_after_writing("mine.obj", two.substr(0, triangle_obj.size() + 7)), HasSubstr("half-written"));
    EXPECT_THAT(notice_after_writing("mine.obj", ""), HasSubstr("half-written"));
    EXPECT_TRUE(picture() == good);
    notice_after_writing("mine.obj", two);
    EXPECT_THAT(notice_after_writing("crate_normal.png", asset_bytes("domes.png").substr(0, 500)),
                HasSubstr("half-written"));
    EXPECT_TRUE(picture() == good);
    EXPECT_THAT(notice_after_writing("crate_normal.png", asset_bytes("domes.png")), HasSubstr("Reloaded"));
    EXPECT_FALSE(picture() == good);
    EXPECT_EQ(dialog(), "");
}

TEST_F(Files, AViewStillOpensAfterTheModelLostWhatItNamed) {
    drop({write("mine.obj", "o kept\n" + triangle_obj + "o gone\nf 3/3 2/2 1/1\n")});
    settings = with_assignments(
        settings, {{"hide", {"gone"}}, {"transform", {"gone=1,0,0", "kept=0,1,0"}}, {"select", {"face:1"}}});
    notice_after_writing("mine.obj", "o kept\n" + triangle_obj);
    EXPECT_TRUE(settings.moves.contains("kept"));
    press("F12");
    ASSERT_RUNS("shot", "--from", "tbnscope-mine.png", "-o", "again.png");
}

using Startup = Sandbox;

TEST_F(Startup, DamagedPreferencesDoNoHarm) {
    for (const std::string& damaged :
         {std::string("{\"zoom\": 2, \"rec"), std::string(100'000, '['), std::string("\xFF\0", 2)}) {
        folder.write(config_folder() / "preferences.json", damaged);
        Robot robot;
        EXPECT_TRUE(robot.viewer.preferences == Preferences{});
        robot.press("Ctrl+=");
        EXPECT_EQ(robot.dialog(), "");
        EXPECT_EQ(load_preferences().zoom, 1.25F);
    }
}

TEST_F(Files, TheExportDialogListsWhatThisModelLosesBeforeSaving) {
    drop({"tentacle.json"});
    ui::export_dialog(ui);
    settle();
    click("format=.obj");
    wait_until([&] {
        return std::ranges::any_of(ui.rects, [](const auto& entry) {
            return entry.first.starts_with("export-remark:As OBJ, this model loses: bones and weights");
        });
    });
    EXPECT_EQ(dialog(), "Export");
}

TEST_F(Files, GeometryShowsBeforeItsImagesAreDecoded) {
    const Loaded loaded({"supply_crate.obj", {}, {}}, {});
    EXPECT_EQ(loaded.scene->a.pane.vertices->values.size(), 24);
    EXPECT_FALSE(loaded.scene->a.pane.map(Slot::normal, 0).image);
    EXPECT_FALSE(loaded.document->analyzer.timings.contains("images"));
    drop({"supply_crate.obj"});
    EXPECT_TRUE(scene().a.pane.map(Slot::normal, 0).image);
}

} // namespace
} // namespace tbn::test
