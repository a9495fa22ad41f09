#pragma once

#include <exception>
#include <functional>
#include <stop_token>

namespace tbn {

/// Thrown out of long work whose task was stopped.
struct Cancelled : std::exception {
    const char* what() const noexcept override { return "cancelled"; }
};

/// Lets the caller stop and watch long work. The default does neither.
struct Task {
    std::stop_token stop{};
    std::function<void(float fraction)> on_progress{}; ///< Of the current stage, 0 to 1. Called from any thread.
    std::function<void(const char* stage)> on_stage{}; ///< The text lives as long as the program.

    /// Names the work that follows, for people.
    void begin(const char* stage) const {
        check();
        if (on_stage)
            on_stage(stage);
    }
    void check() const {
        if (stop.stop_requested())
            throw Cancelled{};
    }
    /// Reports progress and checks for a stop. Call it once for each block of work.
    void advance(std::size_t done, std::size_t total) const {
        check();
        if (on_progress && total > 0)
            on_progress(static_cast<float>(done) / static_cast<float>(total));
    }
};

} // namespace tbn
