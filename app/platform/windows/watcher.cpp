// The files' sizes and times say whether they changed. Nothing is opened, so nothing is locked against an exporter.

#include "app/platform/watcher.hpp"

#include <windows.h>

#include <algorithm>
#include <condition_variable>
#include <optional>
#include <utility>

namespace tbn {
namespace {

namespace fs = std::filesystem;

using Stamp = std::optional<std::tuple<DWORD, DWORD, DWORD>>; // Empty for a file that is absent.

std::vector<Stamp> stamps_of(const std::vector<fs::path>& files) {
    std::vector<Stamp> stamps(files.size());
    for (std::size_t i = 0; i < files.size(); ++i)
        if (WIN32_FILE_ATTRIBUTE_DATA file{}; GetFileAttributesExW(files[i].c_str(), GetFileExInfoStandard, &file) != 0)
            stamps[i] = {file.nFileSizeLow, file.ftLastWriteTime.dwLowDateTime, file.ftLastWriteTime.dwHighDateTime};
    return stamps;
}

void watch(const std::stop_token& stop, const std::vector<fs::path>& files, std::vector<Stamp> reported,
           const std::function<void()>& changed) {
    constexpr std::chrono::milliseconds quiet(400); // An exporter writes a model and its maps one after another.
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    for (std::vector<Stamp> seen = reported;
         !timer.wait_for(lock, stop, quiet, [&] { return stop.stop_requested(); });) {
        if (const std::vector<Stamp> before = std::exchange(seen, stamps_of(files)); seen != before)
            continue;
        // A file that is gone is about to be saved again, and is waited for.
        if (!std::ranges::equal(seen, std::exchange(reported, seen),
                                [](const Stamp& now, const Stamp& then) { return !now || now == then; }))
            changed();
    }
}

} // namespace

Watcher::Watcher(const std::vector<fs::path>& files, std::function<void()> changed)
    : thread_(watch, files, stamps_of(files), std::move(changed)) {}

} // namespace tbn
