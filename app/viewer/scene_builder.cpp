#include "app/viewer/scene_builder.hpp"

#include "app/platform/folders.hpp"
#include "meshproc/io/texture_names.hpp"
#include "meshproc/text.hpp"

namespace tbn {
namespace {

/// A model may have lost what the settings name, and the commands would refuse a view that still names it.
void forget_what_is_gone(Settings& settings, const Model& model) {
    const auto has = [](const auto& list) {
        std::set<std::string_view> names;
        for (const auto& entry : list)
            names.insert(entry.name);
        return [names = std::move(names)](std::string_view name) { return names.contains(name); };
    };
    const auto has_object = has(model.mesh.objects);
    const auto has_part = has(model.parts);
    std::erase_if(settings.hidden, [&](const std::string& name) { return !has_object(name) && !has_part(name); });
    std::erase_if(settings.moves, [&](const auto& move) { return !has_object(move.first); });
    if (!has(model.bones)(settings.view.bone))
        settings.view.bone.clear();
    if (settings.selection.is_element() && settings.selection.corner >= model.mesh.corner_count())
        settings.selection = {};
}

} // namespace

bool is_sample(const std::filesystem::path& file) {
    return utf8(file).starts_with(utf8(cache_folder()));
}

Loaded::Loaded(Start its_start, const Task& task, const std::function<void(Settings&, const Model&)>& adjust)
    : start(std::move(its_start)) {
    document = open_document(start, Purpose::draw, task);
    if (!is_sample(start.model))
        offer = offer_textures(document->model(), expected_green(start.settings.a.engine, false));
    std::erase_if(offer, [&](const auto& entry) { return start.settings.bindings.contains(entry.first); });
    const InputFile file(start.model);
    std::array<char, 1> last{};
    file.read(file.size() - 1, last);
    ends_with_line_end = is_blank(last[0]);
    if (adjust)
        adjust(start.settings, document->model());
    // A model that is opened shows before its images are decoded. One that is read again must not flash bare.
    SceneRequest request = window_request(start.settings);
    request.needs.own_images = start.is_reload || document->model().is_stand_in;
    scene = std::make_shared<const Scene>(first_scene(*document, request, task));
}

void SceneBuilder::adopt(const Loaded& loaded) {
    worker_.cancel();
    document_ = loaded.document;
    timings = document_->analyzer.timings;
    offer = loaded.offer;
    scene_ = loaded.scene;
    shown_ = window_request(loaded.start.settings);

    forget_what_is_gone(viewer_.settings, *scene_->model);
    requested_.reset();
    settled_ = viewer_.settings;
}

SceneBuilder::State SceneBuilder::state() const {
    return !scene_                                    ? State::no_model
           : !requested_                              ? State::stale
           : worker_.busy() || !viewer_.inbox.empty() ? State::building
                                                      : State::at_rest;
}

bool SceneBuilder::update() {
    const SceneRequest request = window_request(viewer_.settings);
    if (request == requested_) {
        if (state() == State::at_rest && load_options(viewer_.settings) == load_options(settled_))
            settled_ = viewer_.settings;
        return false;
    }
    requested_ = request;
    const auto job = [this, document = document_, request, wanted = viewer_.settings,
                      previous = scene_](const Task& task) mutable {
        build_scene_in_stages(*document, request, std::move(previous), task, [&](const Scene& scene) {
            const auto show = [this, request, wanted, shared = std::make_shared<const Scene>(scene)] {
                if (shared->reduced_side && !scene_->reduced_side)
                    viewer_.notices.push_back(reduction_sentence(*shared));
                scene_ = shared;
                shown_ = request;
                if (shared->is_settled && load_options(wanted) == load_options(settled_))
                    settled_ = wanted;
            };
            viewer_.inbox.send(show, task.stop);
        });
    };
    worker_.replace(job, [this](const std::string& message) {
        viewer_.show_problem()(message);
        go_back_to_settled();
    });
    return true;
}

void SceneBuilder::cancel() {
    worker_.cancel();
    go_back_to_settled();
    if (shown_ != window_request(viewer_.settings)) // The picture must not stay at odds with the panels.
        requested_.reset();
}

void SceneBuilder::go_back_to_settled() {
    if (window_request(settled_) == window_request(viewer_.settings))
        return;
    viewer_.history.reject(viewer_.settings);
    viewer_.settings = seen_as(settled_, viewer_.settings);
}

} // namespace tbn
