// Times the pictures of a turning model, as the window paints them. Usage: bench_frames MODEL [SETTING...]

#include "app/cli/commands.hpp"
#include "app/picture/picture.hpp"
#include "app/platform/headless.hpp"

#include <fmt/format.h>

int main(int count, char** arguments) {
    using namespace tbn;
    if (count < 2)
        return 2;
    Start start{arguments[1], with_assignments({}, parse_settings_flags({arguments + 2, arguments + count})), {}};
    const std::unique_ptr<Document> document = open_document(start, Purpose::draw, {});
    Settings& settings = start.settings;
    const Scene scene = build_scene(*document, settings, {});
    const std::shared_ptr<void> context = make_headless_context();
    Renderer renderer;
    std::array<double, 61> times{};
    for (double& time : times) {
        Timings timings;
        settings.view.camera.yaw += 1;
        {
            const StageTimer timer(timings, "draw");
            paint(renderer, scene, settings, {settings.size, static_cast<float>(settings.size.y) / 1080});
        }
        time = timings["draw"];
    }
    const double first = times[0];
    std::sort(times.begin() + 1, times.end());
    fmt::print("{}: the first picture took {:.0f} ms, the median {:.1f} and the slowest other {:.1f}\n",
               renderer.name(), first, times[times.size() / 2], times.back());
}
