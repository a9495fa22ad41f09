#pragma once

#include <filesystem>
#include <functional>
#include <thread>
#include <vector>

namespace tbn {

/// Calls `changed`, on a thread of its own, once any of the files has been written and closed, or replaced, and then
/// left alone for a moment. The files and their folders need not exist yet.
class Watcher {
public:
    Watcher(const std::vector<std::filesystem::path>& files, std::function<void()> changed);

private:
    std::jthread thread_;
};

} // namespace tbn
