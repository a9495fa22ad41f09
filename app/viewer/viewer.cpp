#include "app/viewer/viewer.hpp"

namespace tbn {

Viewer::Viewer(ContextMaker make_context, std::function<void()> wake)
    : ViewerState(std::move(wake)), painter(inbox, std::move(make_context), show_problem()) {}

void Viewer::update(const Sheet& sheet, bool moving) {
    inbox.deliver();
    if (!moving)
        store_preferences();
    if (builder.state() == SceneBuilder::State::no_model)
        return;
    reloader.update();
    if (builder.update())
        reloader.watch_inputs();
    inspect_selection();
    if (builder.state() == SceneBuilder::State::at_rest && reloader.state() == Reloader::State::current)
        for (const auto& call : std::exchange(when_settled_, {}))
            call();
    painter.show(scene(), settings, sheet, moving);
}

void Viewer::store_preferences() {
    if (preferences == stored_preferences_ || preference_writer_.busy())
        return;
    const auto job = [now = preferences, before = std::exchange(stored_preferences_, preferences)](const Task&) {
        save_preferences(now, before);
    };
    // With no writable home folder the window still works, and only forgets.
    preference_writer_.enqueue(job, [](const std::string&) {});
}

void Viewer::inspect_selection() {
    if (std::pair(scene(), settings.selection) == inspected_)
        return;
    inspected_ = {scene(), settings.selection};
    const auto job = [this, inspected = inspected_](const Task& task) {
        inbox.send([this, result = inspect(*inspected.first, inspected.second)] { inspection_ = result; }, task.stop);
    };
    inspector_.replace(job, show_problem());
}

void Viewer::write(std::function<Remarks(Document&, const Settings&, const Task&)> job) {
    in_background([this, job = std::move(job), model = scene()->model, chosen = settings](const Task& task) {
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

void Viewer::cancel() {
    when_settled_.clear();
    writer_.cancel();
    if (loader_.busy())
        loader_.cancel();
    else if (is_updating())
        builder.cancel();
}

const Progress* Viewer::activity() const {
    for (const Worker* worker : {&loader_, &writer_, &builder.worker()})
        if (worker->busy())
            return &worker->progress;
    return nullptr;
}

} // namespace tbn
