#include "app/document/request.hpp"

#include "app/settings/preferences.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/text.hpp"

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
    each_image_file(start.settings, [&](const std::string& path) {
        const auto is_given = [&](const auto& assignment) { return assignment.second == Texts{path}; };
        if (start.reopened && std::ranges::count(start.reopened->missing_images, path) > 0 &&
            std::ranges::none_of(request.assignments, is_given))
            throw Error(request.from, fmt::format("its image {} was not found", excerpt(path)),
                        "Put the image beside the model, or name it with --normal-map, --b-normal-map or --texture");
    });
    return start;
}

std::unique_ptr<Document> open_document(const Start& start, const Task& task) {
    Timings timings;
    task.begin("Reading the model");
    Model model = [&] {
        const StageTimer timer(timings, "load");
        return load_model(start.model, start.settings.up, task);
    }();
    if (start.reopened)
        find_missing_images(model, *start.reopened);
    auto document = std::make_unique<Document>(std::make_shared<const Model>(std::move(model)));
    document->analyzer.timings = timings;
    return document;
}

void check_timings_writable(const Request& request, std::vector<fs::path> inputs) {
    if (request.timings.empty())
        return;
    if (!request.output.empty() && fs::weakly_canonical(request.timings) == fs::weakly_canonical(request.output))
        throw Error(request.timings, "the timings and the output cannot be one file");
    inputs.emplace_back(request.from);
    check_writable(request.timings, {request.force, std::move(inputs)});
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
