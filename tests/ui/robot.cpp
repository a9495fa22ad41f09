#include "tests/ui/robot.hpp"

#include "app/platform/headless.hpp"
#include "app/ui/compat.hpp"
#include <future>

namespace tbn::test {

constexpr int frames_for_layout = 3;

Robot::Robot() : viewer(make_headless_context, [this] { wake(); }) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    frames(frames_for_layout);
}

Robot::~Robot() {
    hold_work(false);
    ImGui::DestroyContext();
}

void Robot::wake() {
    std::unique_lock lock(mutex_);
    was_woken_ = true;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !holds_work_ || std::this_thread::get_id() == main_thread_; });
}

void Robot::hold_work(bool holds) {
    const std::scoped_lock lock(mutex_);
    holds_work_ = holds;
    changed_.notify_all();
}

void Robot::frames(int count) {
    ImGuiIO& io = ImGui::GetIO();
    for (int i = 0; i < count; ++i) {
        if (ui.type.refresh(ui.scale())) {
            ui::apply_theme(ui.scale());
            io.Fonts->Build();
        }
        io.DisplaySize = ui::im(screen);
        io.DeltaTime = 1.0F / 60;
        ImGui::NewFrame();
        ui::draw(ui);
        ImGui::Render();
    }
}

void Robot::wait_until(const std::function<bool()>& is_done) {
    for (frames(1); !is_done(); frames(1)) {
        std::unique_lock lock(mutex_);
        if (!ui.flight && !changed_.wait_for(lock, std::chrono::minutes(3), [&] { return was_woken_; }))
            throw std::runtime_error("The window waits for something that does not come");
        was_woken_ = false;
    }
}

void Robot::settle() {
    const auto is_idle = [&] {
        return holds_work_ || (!ui.flight && !ui.dialog_worker.busy() && !ui.type.is_searching() && viewer.is_idle());
    };
    do {
        wait_until(is_idle);
        frames(frames_for_layout);
    } while (!is_idle());
}

vec2 Robot::center_of(std::string_view key) const {
    const auto found = ui.rects.find(key);
    if (found == ui.rects.end())
        throw std::runtime_error("No control is shown for " + std::string(key));
    return vec2(found->second.at) + vec2(found->second.size) / 2.0F;
}

void Robot::drag(vec2 from, vec2 to, int button) {
    for (const auto& [place, down] : {std::pair(from, false), {from, true}, {to, true}, {to, false}}) {
        compat::feed_mouse(place, button, down);
        frames(1);
    }
}

void Robot::click(std::string_view key) {
    drag(center_of(key), center_of(key));
    settle();
}

void Robot::choose(const std::string& setting, const std::string& value) {
    click(setting);
    click(setting + "=" + value);
}

void Robot::press(std::string_view key) {
    press_key(ui, key);
    settle();
}

void Robot::type(const std::string& text) {
    ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
    settle();
}

Image Robot::picture() {
    std::promise<Image> read;
    viewer.painter.enqueue([&, shown = viewer.painter.picture()](Renderer& renderer, const Task&) {
        read.set_value(renderer.read(*shown));
    });
    return read.get_future().get();
}

void Robot::drop(const std::vector<fs::path>& files) {
    viewer.opener.open_all(files);
    settle();
}

} // namespace tbn::test
