#pragma once

#include "meshproc/task.hpp"

#include <atomic>
#include <iosfwd>
#include <thread>

namespace tbn {

/// What a task last reported. Any thread may read it.
struct Progress {
    std::atomic<const char*> stage = "";
    std::atomic<float> fraction = 0;

    /// Reports here, so it must not outlive this.
    Task task(std::stop_token stop = {});
};

/// Keeps one line of a terminal up to date for as long as it lives, once the work has taken a moment.
class ProgressLine {
public:
    /// Shows nothing if `terminal` is null.
    explicit ProgressLine(std::ostream* terminal);

    Progress progress;

private:
    std::jthread thread_;
};

} // namespace tbn
