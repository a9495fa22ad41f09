#include "app/viewer/sharing.hpp"

#include "app/document/report.hpp"
#include "app/platform/clipboard.hpp"
#include "app/platform/folders.hpp"
#include "meshproc/io/export.hpp"
#include "meshproc/text.hpp"

namespace tbn {
namespace {

SavedView view_of(const Model& model, const Settings& settings, const std::string& renderer) {
    const std::vector<std::filesystem::path> files = shareable_input_files(model, settings);
    std::vector<Input> inputs = describe_inputs(files);
    // After a reload was refused, the picture does not show what is on the disk, and its view must not vouch for that.
    const std::vector<std::filesystem::path> own_files = input_files(model);
    const std::set own(own_files.begin(), own_files.end());
    for (std::size_t i = 0; i < files.size() && own.contains(files[i]); ++i) {
        std::error_code gone;
        const auto written = std::filesystem::last_write_time(files[i], gone);
        if (written > model.read_at && written <= std::chrono::file_clock::now())
            inputs[i].hash = std::string(16, '0');
    }
    return make_saved_view(settings, std::move(inputs), renderer);
}

/// Returns what to tell the user.
std::string deliver(const ScreenshotOrder& order, const std::string& png, const Model& model,
                    const Settings& settings) {
    if (order.to == ScreenshotOrder::To::clipboard) {
        copy_png_to_clipboard(png);
        return "Copied the screenshot.";
    }
    const Destination to =
        order.to == ScreenshotOrder::To::file
            ? order.file
            : Destination{unused_path(screenshot_folder(), "tbnscope-" + utf8(model.path.stem()), ".png")};
    require_extension(to.path, ".png");
    write_file(to.path, png, to.overwrite(model, settings));
    return "Saved " + utf8(to.path);
}

} // namespace

std::filesystem::path screenshot_folder() {
    return is_folder(home_folder() / "Pictures") ? home_folder() / "Pictures" : std::filesystem::current_path();
}

void take_screenshot(Viewer& viewer, const ScreenshotOrder& order) {
    // Any earlier, and the picture would not be the one that its view describes.
    viewer.when_settled([&viewer, order] {
        Settings settings = viewer.settings;
        if (order.panes != ivec2(0))
            settings.size = screenshot_size_for(order.panes, settings);
        auto [shown, withheld] = without_outside_images(*viewer.scene(), settings);
        if (!withheld.empty() && order.window)
            return viewer.problems.push_back("The window shows images from outside the model's folder. Switch on "
                                             "Outside images, or leave out the panels.");
        viewer.painter.enqueue(
            [&viewer, order, settings, scene = std::make_shared<const Scene>(std::move(shown)),
             note = withheld.empty() ? "" : outside_images_sentence(withheld)](Renderer& renderer, const Task&) {
                const auto picture = std::make_shared<const Image>(
                    order.window ? with_caption(*order.window, *scene, settings, order.window_scale)
                                 : paint_screenshot(renderer, *scene, settings));
                const auto store = [&viewer, order, settings, picture, note, model = scene->model,
                                    name = renderer.name()](const Task&) {
                    const std::string told =
                        deliver(order, encode_screenshot(*picture, view_of(*model, settings, name)), *model, settings);
                    return [&viewer, told, note] {
                        viewer.notices.push_back(told);
                        if (!note.empty())
                            viewer.notices.push_back(note);
                    };
                };
                viewer.inbox.send([&viewer, store] { viewer.in_background(store); });
            });
    });
}

void save_view(Viewer& viewer, const Destination& to) {
    viewer.write(
        [to, renderer = viewer.painter.renderer_name()](Document& document, const Settings& settings, const Task&) {
            require_extension(to.path, ".json");
            write_file(to.path, as_json(view_of(document.model(), settings, renderer)),
                       to.overwrite(document.model(), settings));
            return Remarks{"Saved " + utf8(to.path)};
        });
}

void copy_summary(Viewer& viewer, std::function<void(const std::string&)> copy) {
    viewer.write([&viewer, copy = std::move(copy)](Document& document, const Settings& settings, const Task& task) {
        viewer.inbox.send([copy, text = as_markdown(make_report(document, settings, task), settings)] { copy(text); });
        return Remarks{"Copied the summary as Markdown."};
    });
}

} // namespace tbn
