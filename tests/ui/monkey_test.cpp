// Random use of the whole interface. scripts/monkey.sh runs it for longer, under sanitizers.

#include "app/ui/actions.hpp"
#include "app/ui/compat.hpp"
#include "tests/ui/robot.hpp"

#include <tbb/global_control.h>

#include <random>

namespace tbn::test {
namespace {

unsigned from_environment(const char* name, unsigned otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? static_cast<unsigned>(std::stoul(value)) : otherwise;
}

#ifdef __SANITIZE_THREAD__
// TSan cannot see how TBB and Mesa order their own threads, so they get none. All of ours still run.
const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
const int no_driver_threads = setenv("LP_NUM_THREADS", "0", 1);
#endif

class Monkey : public Sandbox, public Robot {
protected:
    std::size_t below(std::size_t count) { return random_() % count; }
    const auto& any_of(const auto& all) {
        return *std::next(std::begin(all), static_cast<long>(below(std::size(all))));
    }
    vec2 anywhere() { return screen * vec2{below(1000), below(1000)} / 1000.0F; }

    void use_a_control() {
        const vec2 at = ui.rects.empty() ? anywhere() : center_of(any_of(ui.rects).first); // A tiny window has none.
        if (may_press(at))
            drag(at, below(8) == 0 ? anywhere() : at);
    }
    void use_the_pointer() {
        ImGuiIO& io = ImGui::GetIO();
        const vec2 at = below(2) == 0 ? anywhere() : glm::mix(anywhere(), screen / 2.0F, 0.7F);
        io.KeyCtrl = below(6) == 0;
        if (may_press(at))
            drag(at, below(2) == 0 ? anywhere() : at, below(4) == 0 ? ImGuiMouseButton_Middle : ImGuiMouseButton_Left);
        io.KeyCtrl = false;
        io.MouseWheel = below(3) == 0 ? static_cast<float>(below(41)) - 20 : 0;
    }
    void drop_files() {
        std::vector<fs::path> here(fs::directory_iterator("."), {});
        std::ranges::sort(here);
        viewer.opener.open_all(below(3) == 0 ? std::vector{any_of(here), any_of(here)} : std::vector{any_of(here)});
    }
    void rewrite_a_sample() {
        const std::string name(any_of(samples()).files[0]);
        const std::string_view bytes = asset_bytes(name);
        write(name, below(3) == 0 ? bytes.substr(0, below(bytes.size())) : bytes);
    }

    void step() {
        const std::size_t roll = below(100);
        if (roll < 50)
            use_a_control();
        else if (roll < 63)
            use_the_pointer();
        else if (roll < 75)
            press_key(ui, any_of(ui::actions()).key);
        else if (roll < 86)
            press_key(ui, roll < 83 ? "Escape" : "Enter");
        else if (roll < 89)
            ImGui::GetIO().AddInputCharactersUTF8(any_of(std::array{"0", "-1,2", "1e30", "%s##茶", "face:99999"}));
        else if (roll < 92)
            screen = below(8) == 0 ? vec2{below(60), below(60)} : vec2{640 + below(700), 400 + below(400)};
        else if (roll < 96)
            drop_files();
        else if (roll < 98)
            viewer.cancel();
        else
            rewrite_a_sample();
        frames(3);
    }

    /// Whatever happened, the picture is that of the settings, and they can be saved and opened again.
    void check() {
        settings.turntable = 0;
        settle();
        ASSERT_TRUE(scene().a.pipeline == settings.a);
        ASSERT_EQ(scene().compare, settings.compare);
        const SavedView view = make_saved_view(settings, {{"model", ""}}, "");
        ASSERT_EQ(assignments_of(parse_saved_view(as_json(view), "view").settings), assignments_of(view.settings));
        viewer.preferences.zoom = std::min(viewer.preferences.zoom, 1.25F);
        frames(3);
    }

private:
    /// The browser must stay in the test's folders, since files are saved there.
    bool may_press(vec2 at) const { return !shows("browser-up") || !ui.rects.at("browser-up").contains(at); }

    std::mt19937 random_{from_environment("TBNSCOPE_MONKEY_SEED", 1)};
};

TEST_F(Monkey, LeavesTheWindowSound) {
    unsetenv("DISPLAY"); // Keeps it away from the real clipboard.
    unsetenv("WAYLAND_DISPLAY");
    write("bad.glb", "no model");
    drop({"crate.obj"});
    const auto end =
        std::chrono::steady_clock::now() + std::chrono::seconds(from_environment("TBNSCOPE_MONKEY_SECONDS", 0));
    int steps = 0;
    std::set<std::string> seen;
    while (steps < 600 || std::chrono::steady_clock::now() < end) {
        step();
        for (const auto& entry : ui.rects)
            seen.insert(entry.first);
        if (++steps % 25 == 0) {
            ASSERT_NO_FATAL_FAILURE(check()) << "after step " << steps;
        }
    }
    std::printf("%d steps, %zu controls seen\n", steps, seen.size());
    EXPECT_GT(seen.size(), 80); // It did not get stuck behind a dialog.
}

} // namespace
} // namespace tbn::test
