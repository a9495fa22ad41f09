#include "app/progress.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <ostream>

namespace tbn {

Task Progress::task(std::stop_token stop) {
    const auto on_stage = [this](const char* name) {
        stage = name;
        fraction = 0;
    };
    return {std::move(stop), [this](float done) { fraction = done; }, on_stage};
}

ProgressLine::ProgressLine(std::ostream* terminal) {
    if (terminal == nullptr)
        return;
    thread_ = std::jthread([this, terminal](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any stopped;
        const auto pause = [&](int milliseconds) {
            stopped.wait_for(lock, stop, std::chrono::milliseconds(milliseconds), [] { return false; });
        };
        for (pause(300); !stop.stop_requested(); pause(100))
            *terminal << fmt::format("\r\33[K{} {:.0f}%\r", progress.stage.load(), 100 * progress.fraction)
                      << std::flush;
        *terminal << "\r\33[K" << std::flush;
    });
}

} // namespace tbn
