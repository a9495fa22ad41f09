#include "app/viewer/exporting.hpp"
#include "meshproc/text.hpp"

namespace tbn {
namespace {

Remarks with_saved(Remarks remarks, const Destination& to) {
    remarks.insert(remarks.begin(), "Saved " + utf8(to.path));
    return remarks;
}

/// In the window a built-in map is a way of looking, and must not take the place of the model's own in a file.
Settings without_check_maps(Document& document, Settings settings, const Task& task) {
    settings.a.tangents = document.recipe(settings.a, task).preset; // `auto` depends on the map.
    if (std::ranges::count(built_in_normal_maps, settings.a.normal_map) > 0)
        settings.a.normal_map.clear();
    if (std::ranges::count(built_in_textures, settings.texture) > 0)
        settings.texture.clear();
    return settings;
}

void show_new_map(Viewer& viewer, const std::filesystem::path& map, Green green) {
    Pipeline& pipeline = viewer.settings.a;
    pipeline.normal_map = utf8(map);
    if (green !=
        pipeline.green.value_or(expected_green(pipeline.engine, false))) // It was made for its place in a glTF.
        pipeline.green = green;
}

} // namespace

void export_mesh(Viewer& viewer, const Destination& to) {
    viewer.write([to](Document& document, const Settings& settings, const Task& task) {
        return with_saved(write_mesh(document, without_check_maps(document, settings, task), to, task), to);
    });
}

void export_spot(Viewer& viewer, const std::string& finding_id, const Destination& to) {
    viewer.write([=](Document& document, const Settings& settings, const Task& task) {
        return with_saved(write_spot(document, settings, finding_id, to, task), to);
    });
}

void convert_map(Viewer& viewer, const Destination& to) {
    viewer.write([to](Document& document, const Settings& settings, const Task& task) {
        return with_saved(write_converted_map(document, settings, to, task), to);
    });
}

void repair_map(Viewer& viewer, const Pipeline& baked_for, const Destination& to) {
    viewer.write([&viewer, baked_for, to](Document& document, Settings settings, const Task& task) {
        settings.b = std::exchange(settings.a, baked_for);
        settings.object_space = false;
        Remarks remarks = with_saved(write_converted_map(document, settings, to, task), to);
        // A chosen file serves all materials, which is right only if they shared the old one.
        const Shared<LoadedTextures> maps = document.normal_maps(baked_for, task);
        if (std::ranges::all_of(maps->textures,
                                [&](const Texture& map) { return map.identity() == maps->textures[0].identity(); })) {
            remarks.emplace_back("The new map is shown. Put it in the old one's place to keep it.");
            viewer.inbox.send([&viewer, to, green = document.recipe(*settings.b, task).decoding.green,
                               model = document.model().path] {
                if (viewer.scene()->model->path == model)
                    show_new_map(viewer, to.path, green);
            });
        }
        return remarks;
    });
}

void update_preview(Viewer& viewer, Worker& worker, const std::shared_ptr<ExportPreview>& preview,
                    const std::string& extension) {
    const std::tuple asked(extension, seen_as(viewer.settings, {}), viewer.scene()->model);
    if (std::exchange(preview->asked, asked) == asked)
        return;
    preview->remarks.reset();
    const auto job = [&inbox = viewer.inbox, preview, asked](const Task& task) {
        const auto& [its_extension, settings, model] = asked;
        Document document(model, Purpose::write);
        const Remarks remarks =
            preview_mesh(document, without_check_maps(document, settings, task), its_extension, task);
        inbox.send([preview, remarks] { preview->remarks = remarks; }, task.stop);
    };
    worker.replace(job, [preview](const std::string& message) { preview->remarks = {message}; });
}

} // namespace tbn
