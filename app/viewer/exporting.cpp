#include "app/viewer/exporting.hpp"
#include "app/document/converted_maps.hpp"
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

void show_new_maps(Viewer& viewer, const NewMaps& maps) {
    Settings& settings = viewer.settings;
    for (const auto& [place, file] : maps.bindings)
        settings.bindings[place] = file;
    settings.a.normal_map.clear();
    settings.a.fault = Fault::none;
    settings.a.packing = Packing::automatic;
    settings.a.flip_v.reset();
    settings.a.uv_set.reset();
    if (maps.green != settings.a.green.value_or(
                          expected_green(settings.a.engine, false))) // They were made for their place in a glTF.
        settings.a.green = maps.green;
    settings.b.reset();
    settings.compare = Compare::off;
    settings.selection = {};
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
        return with_saved(write_converted_maps(document, settings, to, task).remarks, to);
    });
}

void repair_maps(Viewer& viewer, const Destination& to) {
    viewer.write([&viewer, to](Document& document, Settings settings, const Task& task) {
        settings.b.reset();
        settings.object_space = false;
        if (to.is_folder())
            settings.convert_map.clear();
        NewMaps maps = write_converted_maps(document, settings, to, task);
        viewer.inbox.send([&viewer, maps, model = document.model().path] {
            if (viewer.scene()->model->path == model)
                show_new_maps(viewer, maps);
        });
        maps.remarks.emplace_back("The model now shows what was saved. The old files are unchanged.");
        return with_saved(maps.remarks, to);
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
