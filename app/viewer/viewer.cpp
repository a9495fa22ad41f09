#include "app/viewer/viewer.hpp"

namespace tbn {

Viewer::Viewer(ContextMaker make_context, std::function<void()> wake)
    : inbox(std::move(wake)), painter(inbox, std::move(make_context), show_problem()) {}

Worker::OnError Viewer::show_problem() {
    return [this](const std::string& message) {
        if (std::ranges::count(problems, message) == 0)
            problems.push_back(message);
    };
}

void Viewer::update(const Sheet& sheet, bool moving) {
    inbox.deliver();
    if (preferences != stored_preferences_ && !moving && !preference_writer_.busy()) {
        // With no writable home folder the window still works, and only forgets.
        preference_writer_.enqueue([now = preferences, before = std::exchange(stored_preferences_, preferences)](
                                       const Task&) { save_preferences(now, before); },
                                   [](const std::string&) {});
    }
    if (!scene_)
        return;
    if (load_options(settings) != requested_options_) {
        reload();
    } else if (!loader_.busy() && inbox.empty()) { // That reload may have failed, or been cancelled.
        requested_options_ = loaded_options_;
        settings.up = loaded_options_.up;
        settings.encoding = loaded_options_.encoding;
    }
    if (!requested_ || !need_same_scene(*requested_, settings))
        request_scene();
    if (std::tuple(scene_, settings.selection) != inspected_) {
        inspected_ = {scene_, settings.selection};
        const auto job = [this, inspected = inspected_](const Task& task) {
            inbox.send([this, result = std::apply(
                                  [](const auto& scene, const auto& selection) { return inspect(*scene, selection); },
                                  inspected)] { inspection_ = result; },
                       task.stop);
        };
        inspector_.replace(job, show_problem());
    }
    if (!computer_.busy() && inbox.empty() && load_options(settings) == loaded_options_) {
        settled_ = settings;
        for (const auto& call : std::exchange(when_settled_, {}))
            call();
    }
    painter.show(scene_, settings, sheet, moving);
}

void Viewer::request_scene() {
    requested_ = settings;
    watch_inputs();
    const auto job = [this, document = document_, wanted = settings, previous = scene_](const Task& task) mutable {
        build_scene_in_stages(*document, wanted, std::move(previous), task, [&](const Scene& scene) {
            const auto show = [this, wanted, shared = std::make_shared<const Scene>(scene)] {
                scene_ = shared;
                shown_ = wanted;
                if (shared->is_settled)
                    settled_ = wanted;
            };
            inbox.send(show, task.stop);
        });
    };
    computer_.replace(job, [this](const std::string& message) {
        show_problem()(message);
        go_back_to_settled();
    });
}

void Viewer::go_back_to_settled() {
    if (need_same_scene(settled_, settings))
        return;
    history.reject(settings);
    settings = seen_as(settled_, settings);
}

void Viewer::write(std::function<Remarks(Document&, const Settings&, const Task&)> job) {
    in_background([this, job = std::move(job), model = scene_->model, chosen = settings](const Task& task) {
        Document own(model, Purpose::write);
        return
            [this, remarks = job(own, chosen, task)] { notices.insert(notices.end(), remarks.begin(), remarks.end()); };
    });
}

void Viewer::in_background(std::function<std::function<void()>(const Task&)> job) {
    const auto run = [this, job = std::move(job)](const Task& task) {
        task.begin("Writing");
        inbox.send(job(task)); // Even after a cancel: the file has been written by now.
    };
    writer_.enqueue(run, show_problem());
}

void Viewer::when_settled(std::function<void()> call) {
    when_settled_.push_back(std::move(call));
}

void Viewer::cancel() {
    when_settled_.clear();
    writer_.cancel();
    if (loader_.busy()) {
        loader_.cancel();
    } else if (computer_.busy()) {
        computer_.cancel();
        go_back_to_settled();
        if (!need_same_scene(shown_, settings)) // The picture must not stay at odds with the panels.
            requested_.reset();
        Scene without_costs = *scene_; // They are those of an earlier scene.
        without_costs.a_costs = without_costs.b_costs = {};
        scene_ = std::make_shared<const Scene>(std::move(without_costs));
    }
}

const Progress* Viewer::activity() const {
    for (const Worker* worker : {&loader_, &writer_, &computer_})
        if (worker->busy())
            return &worker->progress;
    return nullptr;
}

bool Viewer::is_idle() const {
    return activity() == nullptr && !inspector_.busy() && !is_writing();
}

} // namespace tbn
