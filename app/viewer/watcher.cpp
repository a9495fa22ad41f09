#include "app/viewer/watcher.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <memory>
#include <set>

namespace tbn {
namespace {

constexpr int quiet_milliseconds = 150; // An exporter writes a model and its maps one after another.

using Name = std::pair<int, std::string>; // A watched folder, and a file in it.

struct Descriptor {
    int number;

    explicit Descriptor(int opened) : number(opened) {}
    ~Descriptor() { close(number); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
};

void watch(const std::stop_token& stop, int events, const std::set<Name>& names, const std::function<void()>& changed) {
    const Descriptor quit(eventfd(0, EFD_CLOEXEC));
    const std::stop_callback interrupt(stop, [&] { eventfd_write(quit.number, 1); });
    std::array<pollfd, 2> sources{{{events, POLLIN, 0}, {quit.number, POLLIN, 0}}};
    std::set<Name> being_written;
    bool has_changed = false;
    while (!stop.stop_requested()) {
        if (poll(sources.data(), sources.size(), has_changed && being_written.empty() ? quiet_milliseconds : -1) == 0) {
            has_changed = false;
            changed();
        }
        std::array<char, 4096> buffer{};
        const ssize_t size = read(events, buffer.data(), buffer.size());
        inotify_event event{};
        for (const char* at = buffer.data(); at - buffer.data() < size; at += sizeof event + event.len) {
            std::memcpy(&event, at, sizeof event);
            const Name name(event.wd, event.len > 0 ? at + sizeof event : "");
            if (!names.contains(name))
                continue;
            if ((event.mask & IN_MODIFY) != 0)
                being_written.insert(name);
            else
                being_written.erase(name);
            has_changed |= (event.mask & (IN_CLOSE_WRITE | IN_MOVED_TO)) != 0;
        }
    }
}

} // namespace

Watcher::Watcher(const std::vector<std::filesystem::path>& files, std::function<void()> changed) {
    const auto events = std::make_shared<Descriptor>(inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
    std::set<Name> names;
    // Folders are watched, since editors save by replacing a file.
    for (const std::filesystem::path& file : files) {
        std::error_code unreadable;
        for (const std::filesystem::path& path : {absolute(file, unreadable), weakly_canonical(file, unreadable)})
            names.emplace(inotify_add_watch(events->number, path.parent_path().c_str(),
                                            IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_DELETE),
                          path.filename());
    }
    thread_ = std::jthread([events, names = std::move(names), changed = std::move(changed)](
                               const std::stop_token& stop) { watch(stop, events->number, names, changed); });
}

} // namespace tbn
