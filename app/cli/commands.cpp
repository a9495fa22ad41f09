#include "app/cli/commands.hpp"

#include "app/document/converted_maps.hpp"
#include "app/picture/picture.hpp"
#include "app/platform/headless.hpp"
#include "app/progress.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/export.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

#include <future>

namespace tbn {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> picture_paths(const Request& request) {
    const fs::path output = request.output;
    require_extension(output, ".png");
    if (request.frames == 0)
        return {output};
    std::vector<fs::path> paths;
    paths.reserve(static_cast<std::size_t>(request.frames));
    for (int step = 0; step < request.frames; ++step)
        paths.push_back(output.parent_path() /
                        fmt::format("{}-{:04}{}", utf8(output.stem()), step, utf8(output.extension())));
    return paths;
}

std::unique_ptr<Document> open_checked(const Request& request, Start& start, Purpose purpose, const Task& task) {
    std::unique_ptr<Document> document = open_document(start, purpose, task);
    check_names(start.settings, document->model());
    for (const Finding& finding : document->model().repairs)
        if (finding.id == "textures-unmatched" && request.command != Command::export_mesh)
            start.remarks.push_back(finding.message);
    check_timings_writable(request, protected_files(document->model(), start.settings));
    return document;
}

void remark_on_changes(const Start& start, std::span<const Input> inputs, const Console& console) {
    for (const std::string& sentence : start.remarks)
        console.remark(sentence);
    if (start.reopened)
        for (const std::string& sentence : changed_inputs(start.reopened->view, inputs))
            console.remark(sentence);
}

} // namespace

int run_shot(const Request& request, const Console& console) {
    Start start = start_of(request);
    const std::vector<fs::path> paths = picture_paths(request);
    for (const fs::path& path : paths)
        check_writable(path, {request.force, {start.model, request.from}});
    ProgressLine line(console.shows_progress ? &console.err : nullptr);
    const Task task = line.progress.task();

    // The driver takes as long to start as a middling model does to read.
    std::unique_ptr<Document> document;
    std::future<Scene> built = std::async(std::launch::async, [&] {
        document = open_checked(request, start, Purpose::draw, task);
        return build_scene(*document, start.settings, task);
    });
    const std::shared_ptr<void> context = make_headless_context();
    Renderer renderer;
    const Scene whole = built.get();
    const auto& [scene, withheld] = without_outside_images(whole, start.settings);
    const Overwrite overwrite = request.destination().overwrite(document->model(), start.settings);
    for (const fs::path& path : paths)
        check_writable(path, overwrite);
    const std::vector<fs::path> files = shareable_input_files(document->model(), start.settings);
    const std::shared_future<std::vector<Input>> inputs =
        std::async(std::launch::async, [&] { return describe_inputs(files); });

    Timings& timings = document->analyzer.timings;
    task.begin("Drawing");
    for (std::size_t step = 0; step < paths.size(); ++step) {
        task.advance(step, paths.size());
        Settings settings = start.settings;
        settings.view.camera.yaw += 360.0F * static_cast<float>(step) / static_cast<float>(paths.size());
        const Image picture = [&, &scene = scene] {
            const StageTimer timer(timings, "draw");
            return paint_screenshot(renderer, scene, settings);
        }();
        const StageTimer timer(timings, "write");
        write_file(paths[step], encode_screenshot(picture, make_saved_view(settings, inputs.get(), renderer.name())),
                   overwrite);
    }
    remark_on_changes(start, inputs.get(), console);
    for (const Shared<LoadedTextures>& maps :
         {document->color_maps(start.settings.texture, task), document->normal_maps(start.settings.a, task)})
        for (const Finding& finding : maps->findings)
            console.remark(finding.message);
    for (const Finding& finding : document->model().repairs)
        if (finding.blame == Blame::texture || finding.id == "names-not-utf8")
            console.remark(finding.message);
    if (!withheld.empty())
        console.remark(outside_images_sentence(withheld));
    if (scene.reduced_side)
        console.remark(reduction_sentence(scene));
    write_timings(request, timings, overwrite.inputs);
    return 0;
}

int run_writer(const Request& request, const Console& console) {
    Start start = start_of(request);
    const Destination to = request.destination();
    if (request.command != Command::convert || !to.is_folder())
        check_writable(to.path, {to.replace, {start.model}});
    ProgressLine line(console.shows_progress ? &console.err : nullptr);
    const Task task = line.progress.task();
    const std::unique_ptr<Document> document = open_checked(request, start, Purpose::write, task);
    const std::vector<fs::path> files = shareable_input_files(document->model(), start.settings);
    remark_on_changes(start, start.reopened ? describe_inputs(files) : std::vector<Input>(), console);
    const Remarks remarks = request.command == Command::convert
                                ? write_converted_maps(*document, start.settings, to, task).remarks
                            : request.spot.empty() ? write_mesh(*document, start.settings, to, task)
                                                   : write_spot(*document, start.settings, request.spot, to, task);
    for (const std::string& sentence : remarks)
        console.remark(sentence);
    write_timings(request, document->analyzer.timings, protected_files(document->model(), start.settings));
    return 0;
}

} // namespace tbn
