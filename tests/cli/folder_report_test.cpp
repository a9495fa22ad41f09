#include "tests/cli/sandbox.hpp"

namespace tbn::test {
namespace {

using FolderReport = Sandbox;

TEST_F(FolderReport, ThePageHasTheWorstFirstAndKeepsNamesAsText) {
    for (const char* file : {"crate.obj", "crate.mtl", "crate_normal.png"})
        write(fs::path("private/props/z") / file, read_text(file));
    // Windows allows no angle brackets in a name.
    const std::string markup = is_posix ? "<img src=x" : "&img src=x",
                      escaped = is_posix ? "<h3>&#60;img" : "<h3>&#38;img";
    write("private/props/" + markup + (is_posix ? " onerror=alert(1)>.obj" : ".obj"), triangle_obj);
    write("private/props/broken.obj", "f 1 2 3\n");
    EXPECT_EQ(run({"check", fs::absolute("private/props").string(), "--html", "report.html"}).status, 2);
    const std::string page = read_text("report.html");
    EXPECT_LT(page.find("<h3>broken.obj"), page.find("<h3>z/crate.obj"));
    EXPECT_LT(page.find("<h3>z/crate.obj"), page.find(escaped));
    EXPECT_NE(page.find(escaped), std::string::npos);
    EXPECT_NE(page.find("data:image/jpeg;base64,/9j/"), std::string::npos);
    for (const char* unwanted : {markup.c_str(), "private", "http:", "https:"})
        EXPECT_EQ(page.find(unwanted), std::string::npos) << unwanted;
    EXPECT_THAT(run({"check", "private/props", "--html", "report.html"}).err, HasSubstr("--force"));
}

TEST_F(FolderReport, OnlyATerminalGetsTheTable) {
    std::ostringstream out, err;
    run_command_line({"check", "."}, {.out = out, .err = err, .is_read_live = true});
    EXPECT_THAT(out.str(), testing::ContainsRegex("error +crate.obj +100%  The green channel is flipped"));
    EXPECT_THAT(run({"check", "."}).out, Not(HasSubstr("Worst finding")));
}

TEST_F(FolderReport, ThicknessIsExportedAsAPaddedTexture) {
    const Outcome outcome = run({"export", "teapot.ase", "-o", "thick.png", "--thickness-size", "256"});
    EXPECT_THAT(outcome.err, HasSubstr("white is"));
    const Image image = image_at("thick.png");
    EXPECT_EQ(image.bits, 16);
    EXPECT_GT(sample(image, {0.5F, 0.17F}).r, 0.8F);   // The body.
    EXPECT_LT(sample(image, {0.76F, 0.42F}).r, 0.15F); // The spout.
    EXPECT_LT(sample(image, {0.8F, 0.42F}).r, 0.15F);  // Beside it.
}

} // namespace
} // namespace tbn::test
