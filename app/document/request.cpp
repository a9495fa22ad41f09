#include "app/document/request.hpp"

#include "app/settings/preferences.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/export.hpp"
#include "meshproc/io/texture_names.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

namespace tbn {
namespace {

namespace fs = std::filesystem;

/// A set of tiles goes by the name of its first. As a binding, it gives each tile's faces their own image.
void bind_tile_sets(Settings& settings) {
    each_image_file(settings, [](std::string& path) {
        if (const std::vector<fs::path> tiles = udim_tiles(path); !tiles.empty())
            path = utf8(tiles[0]);
    });
    if (udim_tiles(settings.texture).size() > 1)
        settings.bindings[{"*", BindSlot::color}] = std::exchange(settings.texture, {});
    if (udim_tiles(settings.a.normal_map).size() > 1) {
        if (settings.b && settings.b->normal_map == settings.a.normal_map)
            settings.b->normal_map.clear();
        settings.bindings[{"*", BindSlot::normal}] = std::exchange(settings.a.normal_map, {});
    }
}

} // namespace

void Console::remark(std::string_view sentence) const {
    err << fmt::format("{}tbnscope: {}\n", shows_progress ? "\r\33[K" : "", printable(sentence));
}

Start start_of(const Request& request) {
    Start start{request.models.empty() ? "" : request.models[0], {}, {}};
    if (!request.from.empty()) {
        const std::string folder = with_assignments({}, request.assignments).textures;
        start.reopened = reopen(require_saved_view(request.from), request.from, start.model, load_preferences().recent,
                                folder.empty() ? std::vector<fs::path>() : images_in(folder));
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
                        "Put the image beside the model, or name it with --normal-map, --b-normal-map, --texture or "
                        "--textures");
        if (!start.settings.outside_images)
            start.remarks.push_back(outside_images_sentence({path}));
        path = start.settings.outside_images ? utf8(outside->second) : "none";
    });
    return start;
}

std::unique_ptr<Document> open_document(Start& start, Purpose purpose, const Task& task,
                                        std::shared_ptr<FileFinder> finder) {
    Settings& settings = start.settings;
    if (!start.is_reload)
        bind_tile_sets(settings);
    LoadOptions options = load_options(settings);
    options.requires_bindings = !start.reopened && !start.is_reload;
    options.textures = std::exchange(settings.textures, {});
    options.preferred_green = settings.a.green.value_or(expected_green(settings.a.engine, false));
    options.finder = std::move(finder);
    Timings timings;
    task.begin("Reading the model");
    Model model = [&] {
        const StageTimer timer(timings, "load");
        return load_model(start.model, options, task);
    }();
    settings.bindings.insert(model.matched_textures.begin(), model.matched_textures.end());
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
