#include "app/viewer/reloader.hpp"

#include "meshproc/error.hpp"
#include "meshproc/text.hpp"

namespace tbn {
namespace {

/// A text model that was cut short often still parses, and a cut image is only a finding. Returns why the files seem
/// half-written, or nothing.
std::string sign_of_cut(const Scene& before, const Scene& now) {
    for (const Finding& repair : now.model->repairs)
        if (find_kind(repair.id)->may_be_unfinished &&
            std::ranges::count(before.model->repairs, repair.id, &Finding::id) == 0)
            return repair.message;
    for (const auto maps : {&Pane::normal_maps, &Pane::color_maps})
        for (const Texture& map : *(now.a.pane.*maps)) {
            const auto had_it = [&](const Texture& old) {
                return old.image && old.binding.source.name == map.binding.source.name;
            };
            if (!map.image && map.binding.source.found() && std::ranges::any_of(*(before.a.pane.*maps), had_it))
                return map.binding.source.name + " cannot be read.";
        }
    return {};
}

} // namespace

void Reloader::adopt(const Loaded& loaded) {
    reopened_ = loaded.start.reopened;
    requested_options_ = loaded_options_ = load_options(loaded.start.settings);
    ended_with_line_end_ = loaded.ends_with_line_end;
    builder_.adopt(loaded);
}

Reloader::State Reloader::state() const {
    const LoadOptions wanted = load_options(viewer_.settings);
    return wanted != requested_options_ ? State::due : wanted != loaded_options_ ? State::reading : State::current;
}

void Reloader::update() {
    if (state() == State::due) {
        reload();
    } else if (state() == State::reading && !loader_.busy() && viewer_.inbox.empty()) { // It failed, or was cancelled.
        requested_options_ = loaded_options_;
        viewer_.settings = with_load_options(viewer_.settings, loaded_options_);
    }
}

void Reloader::reload() {
    requested_options_ = load_options(viewer_.settings);
    const auto job = [this, start = start()](const Task& task) {
        viewer_.inbox.send([this, loaded = Loaded(start, task)] { adopt(loaded); }, task.stop);
    };
    loader_.replace(job, viewer_.show_problem());
}

void Reloader::reload_changed_files() {
    const auto job = [this, start = start(), before = builder_.scene(),
                      was_whole = ended_with_line_end_](const Task& task) {
        const Loaded loaded(start, task);
        if (loaded.scene->model->traits.parses_when_cut && was_whole && !loaded.ends_with_line_end)
            throw Error(utf8(start.model.filename()), "it ends in the middle of a line");
        if (const std::string sign = sign_of_cut(*before, *loaded.scene); !sign.empty())
            throw std::runtime_error(sign);
        const auto show = [this, loaded] {
            if (builder_.scene()->model->path != loaded.start.model) // Another model was opened meanwhile.
                return;
            adopt(loaded);
            viewer_.notices = {"Reloaded: a file changed on disk."};
        };
        viewer_.inbox.send(show, task.stop);
    };
    loader_.enqueue(job, [this](const std::string& message) {
        viewer_.notices = {"A file changed on disk but seems half-written, so the last good picture stays. " + message,
                           "File > Reload reads it as it is."};
    });
}

void Reloader::watch_inputs() {
    const Model& model = *builder_.scene()->model;
    std::vector<std::filesystem::path> files = input_files(model, viewer_.settings);
    for (const Material& material : model.materials)
        each_map(material, [&](Slot, const MapBinding& map) {
            if (!map.source.found())
                files.push_back(model.path.parent_path() / map.source.name);
        });
    if (files == watched_files_)
        return;
    watched_files_ = files;
    watcher_.emplace(files, [this] { viewer_.inbox.send([this] { reload_changed_files(); }); });
    // A saved view finds its images beside the recent files, so one of each folder is enough.
    Settings chosen = viewer_.settings;
    std::set<std::filesystem::path> folders;
    each_image_file(chosen, [&](const std::string& path) {
        const bool is_bound =
            std::ranges::any_of(chosen.bindings, [&](const auto& entry) { return entry.second == path; });
        if (folders.insert(std::filesystem::path(path).parent_path()).second || !is_bound)
            add_recent(viewer_.preferences, path);
    });
}

} // namespace tbn
