// The files' sizes and times say whether they changed, which works on any disk and after a folder was replaced. inotify
// only adds haste, and the knowledge that a program is still writing.

#include "app/platform/watcher.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <set>
#include <utility>

namespace tbn {
namespace {

namespace fs = std::filesystem;

constexpr int quiet_milliseconds = 150; // An exporter writes a model and its maps one after another.
constexpr int idle_milliseconds = 1000;

using Name = std::pair<int, std::string>;                            // A watched folder, and a file in it.
using Stamp = std::optional<std::tuple<ino_t, off_t, time_t, long>>; // Empty for a file that is absent.

struct Descriptor {
    int number;
    explicit Descriptor(int opened) : number(opened) {}
    ~Descriptor() { close(number); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
};

std::vector<Stamp> stamps_of(const std::vector<fs::path>& files) {
    std::vector<Stamp> stamps(files.size());
    for (std::size_t i = 0; i < files.size(); ++i)
        if (struct stat file{}; stat(files[i].c_str(), &file) == 0)
            stamps[i] = {file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    return stamps;
}

/// Folders are watched, since editors save by replacing a file. Watching one again changes nothing.
std::set<Name> add_watches(int events, const std::vector<fs::path>& files) {
    std::set<Name> names;
    for (const fs::path& file : files) {
        std::error_code unreadable;
        for (const fs::path& path : {absolute(file, unreadable), weakly_canonical(file, unreadable)})
            names.emplace(
                inotify_add_watch(events, path.parent_path().c_str(), IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_DELETE),
                path.filename());
    }
    return names;
}

/// Takes the waiting events, and returns whether any was about one of `names`.
bool read_events(int events, const std::set<Name>& names, std::set<Name>& being_written) {
    std::array<char, 4096> buffer{};
    const ssize_t size = read(events, buffer.data(), buffer.size());
    bool is_ours = false;
    inotify_event event{};
    for (const char* at = buffer.data(); at - buffer.data() < size; at += sizeof event + event.len) {
        std::memcpy(&event, at, sizeof event);
        const Name name(event.wd, event.len > 0 ? at + sizeof event : "");
        is_ours |= names.contains(name);
        if ((event.mask & IN_MODIFY) != 0)
            being_written.insert(name);
        else
            being_written.erase(name);
    }
    std::erase_if(being_written, [&](const Name& name) { return !names.contains(name); });
    return is_ours;
}

void watch(const std::stop_token& stop, const std::vector<fs::path>& files, std::vector<Stamp> reported,
           const std::function<void()>& changed) {
    using Clock = std::chrono::steady_clock;
    const Descriptor events(inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
    const Descriptor quit(eventfd(0, EFD_CLOEXEC));
    const std::stop_callback interrupt(stop, [&] { eventfd_write(quit.number, 1); });
    std::array<pollfd, 2> sources{{{events.number, POLLIN, 0}, {quit.number, POLLIN, 0}}};
    std::set<Name> being_written;
    std::vector<Stamp> seen = reported;
    while (!stop.stop_requested()) {
        const std::set<Name> names = add_watches(events.number, files);
        const auto end =
            Clock::now() + std::chrono::milliseconds(seen == reported ? idle_milliseconds : quiet_milliseconds);
        for (bool has_news = false; !(has_news && seen == reported) && Clock::now() < end && !stop.stop_requested();) {
            poll(sources.data(), sources.size(),
                 std::max(1, static_cast<int>((end - Clock::now()) / std::chrono::milliseconds(1))));
            has_news = read_events(events.number, names, being_written);
        }

        const std::vector<Stamp> before = std::exchange(seen, stamps_of(files));
        if (seen != before || !being_written.empty())
            continue;
        // A file that is gone is about to be saved again, and is waited for.
        const bool is_saved = !std::ranges::equal(
            seen, reported, [](const Stamp& now, const Stamp& then) { return !now || now == then; });
        reported = seen;
        if (is_saved)
            changed();
    }
}

} // namespace

Watcher::Watcher(const std::vector<fs::path>& files, std::function<void()> changed)
    : thread_(watch, files, stamps_of(files), std::move(changed)) {}

} // namespace tbn
