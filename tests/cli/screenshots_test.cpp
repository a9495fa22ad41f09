// Screenshots that reopen, and the inspector's text.

#include "app/document/inspection.hpp"
#include "tests/cli/sandbox.hpp"

namespace tbn::test {
namespace {

using Screenshots = Sandbox;
using Inspector = Sandbox;

TEST_F(Screenshots, ReopenToTheSamePixelsUnderAnotherHome) {
    write("maps/loose.png", read_text("crate_normal.png"));
    ASSERT_RUNS("shot", fs::absolute("teapot.ase").string(), "-o", "first.png", "--size", "400x240", "--normal-map",
                fs::absolute("maps/loose.png").string(), "--compare", "wipe", "--b-green", "down", "--overlay",
                "axes,seams", "--camera", "-33.3,21.7,0.9", "--hide", "Spout", "--transform",
                "Lid=0,0.3,0,10,0,0,-1,1,1", "--select", "vertex:40.1", "--uv-pane", "on");
    EXPECT_THAT(read_text("first.png"), Not(HasSubstr(folder.path().filename().string())));
    const std::string view = read_png_text(read_text("first.png"), "tbnscope-view", "first.png").value();
    EXPECT_THAT(view, testing::AllOf(HasSubstr("loose.png"), Not(HasSubstr("/"))));

    move_home("other");
    for (const fs::path file : {"first.png", "teapot.ase", "maps/loose.png"})
        fs::rename(file, folder / "other" / file.filename());
    const Outcome outcome = run({"shot", "--from", (folder / "other/first.png").string(), "-o", "second.png"});
    ASSERT_EQ(outcome.err, "");
    EXPECT_TRUE(image_at(folder / "other/first.png") == image_at("second.png"));

    ASSERT_RUNS("shot", "--from", (folder / "other/first.png").string(), "-o", "third.png", "--wipe", "0.2");
    EXPECT_FALSE(image_at("second.png") == image_at("third.png"));
    Settings expected = require_saved_view("second.png").settings;
    expected.wipe = 0.2F;
    EXPECT_TRUE(require_saved_view("third.png").settings == expected);
}

TEST_F(Screenshots, TellTwoImagesOfOneNameApart) {
    fs::create_directory("post");
    ASSERT_RUNS("convert", "crate.obj", "--b-green", "down", "-o", "post/crate_normal.png");
    ASSERT_RUNS("shot", "crate.obj", "--normal-map", "post/crate_normal.png", "--size", "64x64", "-o", "post/a.png");
    const Outcome outcome = run({"shot", "crate.obj", "--from", "post/a.png", "-o", "b.png"});
    ASSERT_EQ(outcome.err, "");
    EXPECT_TRUE(image_at("post/a.png") == image_at("b.png"));
}

TEST_F(Screenshots, NameTheInputsThatChangedOrAreMissing) {
    write("mine.obj", triangle_obj);
    ASSERT_RUNS("shot", "mine.obj", "--texture", "crate_normal.png", "--size", "32x32", "-o", "view.png");
    write("mine.obj", triangle_obj + "# edited\n");
    const Outcome changed = run({"shot", "--from", "view.png", "-o", "a.png"});
    EXPECT_EQ(changed.status, 0);
    EXPECT_THAT(changed.err, testing::AllOf(HasSubstr("mine.obj differs"), Not(HasSubstr("crate_normal"))));

    fs::remove("crate_normal.png");
    EXPECT_THAT(run({"shot", "--from", "view.png", "-o", "b.png"}).err,
                HasSubstr("\"crate_normal.png\" was not found"));
    ASSERT_RUNS("shot", "--from", "view.png", "--texture", "checker", "-o", "b.png");
    fs::remove("mine.obj");
    EXPECT_THAT(run({"shot", "--from", "view.png", "-o", "c.png"}).err, HasSubstr("\"mine.obj\" was not found"));
}

TEST_F(Screenshots, ACutOrAlteredOneIsRefused) {
    std::string png = read_text(source_path("tests/data/screenshot-format-1.png"));
    const std::size_t inside = png.find("tbnscope-view") + 100;
    write("cut.png", png.substr(0, inside));
    png[inside] = '\1';
    write("altered.png", png);
    for (const std::string file : {"cut.png", "altered.png"}) {
        const Outcome outcome = run({"shot", "--from", file, "-o", "out.png"});
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(file), HasSubstr("damaged")));
    }
}

TEST_F(Screenshots, FramesAreTheStepsOfATurn) {
    ASSERT_RUNS("shot", "teapot.ase", "--frames", "4", "--camera", "front", "--bare", "--size", "48x32", "-o", "t.png");
    ASSERT_RUNS("shot", "teapot.ase", "--camera", "right", "--bare", "--size", "48x32", "-o", "right.png");
    EXPECT_TRUE(image_at("t-0001.png") == image_at("right.png"));
    EXPECT_FALSE(image_at("t-0000.png") == image_at("right.png"));
    EXPECT_EQ(require_saved_view("t-0003.png").settings.view.camera.yaw, 270);
    EXPECT_FALSE(fs::exists("t-0004.png") || fs::exists("t.png"));
}

/// Two triangles that share the edge from the origin along Y. The second has the UVs given, in the order: origin, top,
/// left.
std::string hinge_with_uvs(const std::string& uvs) {
    return "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nvt 0 0\nvt 1 0\nvt 0 1\n" + uvs +
           "s 1\nf 1/1 2/2 3/3\nf 1/4 3/5 4/6\n";
}

std::string inspected(const fs::path& model, const Assignments& assignments) {
    const Settings settings = with_assignments({}, assignments);
    Document document(std::make_shared<const Model>(load_model(model)));
    return as_text(inspect(build_scene(document, settings, {}), settings.selection));
}

TEST_F(Inspector, GivesTheTurnAndTheLimit) {
    // The second triangle's UVs are turned by 120 degrees.
    const fs::path model = write("m.obj", hinge_with_uvs("vt 0 0\nvt -0.866025 -0.5\nvt 0.5 -0.866025\n"));
    const std::string text = inspected(model, {{"select", {"vertex:0.0"}}});
    EXPECT_THAT(text, HasSubstr("Frame 2 of 2"));
    EXPECT_THAT(text, HasSubstr("rotation: 120 degrees, limit 90"));
    EXPECT_THAT(text, HasSubstr("T         1.0000  0.0000  0.0000"));
    EXPECT_THAT(inspected(model, {{"select", {"vertex:0.0"}}, {"rotation-angle", {"130"}}}), HasSubstr("Frame 1 of 1"));
}

TEST_F(Inspector, ExplainsAMirrorAtAnEdgeAndAFace) {
    const fs::path model = write("m.obj", hinge_with_uvs("vt 0 0\nvt 0 1\nvt 1 0\n"));
    EXPECT_THAT(inspected(model, {{"select", {"edge:0.2"}}}), HasSubstr("mirror: handedness +1 and -1"));
    EXPECT_THAT(inspected(model, {{"select", {"edge:0.0"}}}), HasSubstr("it is a border"));
    EXPECT_THAT(inspected(model, {{"select", {"face:1"}}}), HasSubstr("0.5, mirrored"));
    EXPECT_EQ(inspected(model, {{"select", {"face:2"}}}), "");
}

} // namespace
} // namespace tbn::test
