#pragma once

#include "app/ui/ui.hpp"
#include "tests/cli/sandbox.hpp"

#include <condition_variable>

namespace tbn::test {

/// Runs the real interface with no window, at a fixed time step, and works it as a user does.
class Robot {
    // These come first, since the viewer's threads use them.
    std::mutex mutex_;
    std::condition_variable changed_;
    bool was_woken_ = false;
    bool holds_work_ = false;
    const std::thread::id main_thread_ = std::this_thread::get_id();

public:
    Robot();
    ~Robot();
    Robot(const Robot&) = delete;
    Robot& operator=(const Robot&) = delete;

    void frames(int count);
    /// Draws frames until nothing is left to do. While work is held, it only lets the layout settle.
    void settle();
    /// Draws a frame whenever another thread has news. Throws if `is_done` takes too long to hold.
    void wait_until(const std::function<bool()>& is_done);
    /// While held, each job stops at its first result, so that a test can act in the middle of it.
    void hold_work(bool holds);

    bool shows(std::string_view key) const { return ui.rects.contains(key); }
    /// Throws if no such control is to be seen.
    vec2 center_of(std::string_view key) const;
    void drag(vec2 from, vec2 to, int button = 0);

    // Each of these settles.
    void click(std::string_view key);
    void choose(const std::string& setting, const std::string& value);
    void press(std::string_view key);
    void type(const std::string& text);
    void drop(const std::vector<fs::path>& files);

    /// What the viewport shows.
    Image picture();
    std::string dialog() const { return ui.dialogs.empty() ? "" : ui.dialogs.back().title; }
    const Scene& scene() const { return *viewer.scene(); }
    std::string model_name() const { return viewer.scene() ? scene().model->path.filename().string() : ""; }

    vec2 screen{1280, 720};
    Viewer viewer;
    ui::Ui ui{viewer};
    Settings& settings = viewer.settings;

private:
    void wake();
};

} // namespace tbn::test
