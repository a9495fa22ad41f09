#include "app/document/request.hpp"

#include "app/settings/preferences.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/export.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

#include <ostream>

namespace tbn {

namespace fs = std::filesystem;

void Console::remark(std::string_view sentence) const {
    err << fmt::format("{}tbnscope: {}\n", shows_progress ? "\r\33[K" : "", printable(sentence));
}

Start start_of(const Request& request) {
    Start start{request.models.empty() ? "" : request.models[0], {}, {}};
    if (!request.from.empty()) {
        start.reopened = reopen(require_saved_view(request.from), request.from, start.model, load_preferences().recent);
        start.model = start.reopened->model;
        start.settings = start.reopened->settings;
        if (start.model.empty())
            throw Error(request.from,
                        fmt::format("its model {} was not found", excerpt(start.reopened->view.inputs[0].name)),
                        "Put the model beside it, or name the model on the command line");
    }
    start.settings = with_assignments(start.settings, request.assignments);
    if (start.reopened && request.assignments.contains("outside-images"))
        start.reopened->view.settings.outside_images = start.settings.outside_images;
    each_image_file(start.settings, [&](std::string& path) {
        const auto is_given = [&](const auto& assignment) { return assignment.second == Texts{path}; };
        if (!start.reopened || std::ranges::count(start.reopened->missing_images, path) == 0 ||
            std::ranges::any_of(request.assignments, is_given))
            return;
        const auto outside = start.reopened->outside_images.find(path);
        if (outside == start.reopened->outside_images.end())
            throw Error(request.from, fmt::format("its image {} was not found", excerpt(path)),
                        "Put the image beside the model, or name it with --normal-map, --b-normal-map or --texture");
        if (!start.settings.outside_images)
            start.remarks.push_back(outside_images_sentence({path}));
        path = start.settings.outside_images ? utf8(outside->second) : "none";
    });
    return start;
}

std::unique_ptr<Document> open_document(Start& start, Purpose purpose, const Task& task,
                                        std::shared_ptr<FileFinder> finder) {
    LoadOptions options = load_options(start.settings);
    options.finder = std::move(finder);
    Timings timings;
    task.begin("Reading the model");
    Model model = [&] {
        const StageTimer timer(timings, "load");
        return load_model(start.model, options, task);
    }();
    if (start.reopened) {
        find_missing_images(model, *start.reopened);
        bool has_outside = false;
        each_image(model, [&](const ImageSource& image) { has_outside |= image.is_outside; });
        start.settings.outside_images |= start.reopened->view.settings.outside_images && !has_outside;
    }
    auto document = std::make_unique<Document>(std::make_shared<const Model>(std::move(model)), purpose);
    document->analyzer.timings = timings;
    return document;
}

void check_timings_writable(const Request& request, std::vector<fs::path> inputs) {
    if (request.timings.empty())
        return;

    inputs.emplace_back(request.from);
    check_writable(request.timings, {request.force, std::move(inputs), {request.output}});
}

void write_timings(const Request& request, const Timings& timings, std::vector<fs::path> inputs) {
    if (request.timings.empty())
        return;
    std::vector<std::string> entries;
    for (const auto& [stage, milliseconds] : timings)
        entries.push_back(fmt::format("\"{}\": {:.3f}", stage, milliseconds));
    write_file(request.timings, fmt::format("{{{}}}\n", fmt::join(entries, ", ")), {request.force, std::move(inputs)});
}

} // namespace tbn
