#include "app/viewer/opener.hpp"
#include "app/platform/folders.hpp"
#include "meshproc/diagnose/map_kind.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/texture_names.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn {

namespace {

namespace fs = std::filesystem;

constexpr Index most_faces_for_axes = 3000; // On more, they would hide the surface.

/// Files that were opened together.
struct Dropped {
    std::optional<SavedView> view;
    fs::path view_file, model;
    std::vector<fs::path> images, folders;
};

Dropped sort_out(const std::vector<fs::path>& files) {
    Dropped out;
    for (const fs::path& file : files) {
        if (is_folder(file))
            out.folders.push_back(file);
        if (is_folder(file) || (!has_model_extension(file) && !has_image_extension(file)))
            continue;
        if (std::optional<SavedView> view = read_saved_view(file)) {
            out.view = std::move(view);
            out.view_file = file;
        } else if (has_image_extension(file)) {
            out.images.push_back(file);
        } else if (out.model.empty()) {
            out.model = file;
        }
    }
    if (!out.view && out.model.empty() && out.images.empty() && out.folders.empty())
        out.model = files[0]; // The loader says what is wrong with it.
    return out;
}

bool suits_studio(const Material& material) {
    return material.transmission > 0 ||
           std::ranges::any_of(std::array{Slot::roughness, Slot::metal, Slot::occlusion, Slot::emission},
                               [&](Slot slot) { return material.map(slot) != nullptr; });
}

bool uses(const Model& model, const fs::path& file) {
    return std::ranges::any_of(input_files(model), [&](const fs::path& input) {
        std::error_code unreadable;
        return fs::equivalent(input, file, unreadable);
    });
}

/// What carries over to another model: the user's engine and their way of looking, and nothing that was about the last
/// one.
Settings carried_over(const Settings& old) {
    Settings settings{.a = with_engine({}, old.a.engine), .uv_pane = old.uv_pane, .size = old.size};
    settings.view.light = old.view.light;
    settings.view.axis_length = old.view.axis_length;
    return settings;
}

} // namespace

void Opener::open_model(const Start& start, const Assignments& given) {
    const auto job = [this, start, given](const Task& task) {
        const Loaded loaded(start, task, [&](Settings& chosen, const Model& model) {
            if (!start.reopened)
                check_names(chosen, model);
            if (model.is_stand_in && chosen.view.camera == Camera{})
                chosen.view.camera = {0, 0};
            if (start.reopened || model.is_stand_in)
                return;
            if (!given.contains("mode") && chosen.view.mode == Mode::lit &&
                std::ranges::any_of(model.materials, suits_studio))
                chosen.view.mode = Mode::studio;
            // Lines would spoil a finished surface, and hide what a comparison is about.
            if (!given.contains("overlay") && chosen.view.mode != Mode::studio && chosen.compare == Compare::off) {
                chosen.view.overlays.set(Overlay::seams);
                chosen.view.overlays.set(Overlay::axes, model.mesh.face_count() <= most_faces_for_axes);
            }
        });
        const Remarks changes =
            start.reopened ? changed_inputs(start.reopened->view,
                                            describe_inputs(input_files(*loaded.scene->model, loaded.start.settings)))
                           : Remarks();
        const auto show = [this, loaded, changes] {
            viewer_.settings = loaded.start.settings;
            viewer_.history = History(viewer_.settings);
            viewer_.notices = changes;
            add_recent(viewer_.preferences, loaded.start.model);
            reloader_.adopt(loaded);
        };
        viewer_.inbox.send(show, task.stop);
    };
    loader_.replace(job, viewer_.show_problem());
}

void Opener::open_sample(const Sample& sample) {
    const auto job = [this, &sample, plain = carried_over(viewer_.settings)](const Task& task) {
        Assignments assignments;
        for (const auto& [name, value] : sample.settings)
            assignments[std::string(name)] = {std::string(value)};
        const Start start{unpack_sample(sample), with_assignments(plain, assignments), {}};
        viewer_.inbox.send([this, start] { open_model(start); }, task.stop);
    };
    loader_.replace(job, viewer_.show_problem());
}

void Opener::open_request(const Request& request) {
    const fs::path model = request.models.empty() ? "" : request.models[0];
    viewer_.settings = with_assignments({}, request.assignments);
    if (request.from.empty() && model.empty())
        return;
    const auto job = [this, request, model, plain = viewer_.settings,
                      known = viewer_.preferences.recent](const Task& task) {
        const fs::path view_file = request.from.empty() ? model : fs::path(request.from);
        const std::optional<SavedView> view =
            request.from.empty() ? read_saved_view(view_file) : require_saved_view(view_file);
        if (!view)
            return viewer_.inbox.send([=, this] { open_model({model, plain, {}}, request.assignments); }, task.stop);
        const Reopening reopening{reopen(*view, view_file, request.from.empty() ? "" : model, known), view_file,
                                  request.assignments};
        viewer_.inbox.send([this, reopening] { continue_reopening(reopening); }, task.stop);
    };
    loader_.replace(job, viewer_.show_problem());
}

void Opener::open_all(const std::vector<fs::path>& files) {
    if (files.empty() || supplies_missing_input(files))
        return;
    if (files.size() == 1 && extension_of(files[0]) == ".hdr" && builder_.scene()) {
        viewer_.settings.environment = utf8(fs::absolute(files[0]));
        viewer_.settings.view.mode = viewer_.settings.view.mode == Mode::chrome ? Mode::chrome : Mode::studio;
        return;
    }
    const auto job = [this, files, known = viewer_.preferences.recent](const Task& task) {
        task.begin("Opening");
        const Dropped dropped = sort_out(files);
        if (dropped.view) {

            const Reopening reopening{
                reopen(*dropped.view, dropped.view_file, dropped.model, known, files), dropped.view_file, {}};
            return viewer_.inbox.send([this, reopening] { continue_reopening(reopening); }, task.stop);
        }
        const auto open_each = [this, dropped] {
            if (!dropped.model.empty())
                open_model({dropped.model, carried_over(viewer_.settings), {}});
            if (!dropped.images.empty() || !dropped.folders.empty())
                bind_images(dropped.images, dropped.folders, dropped.model);
        };
        viewer_.inbox.send(open_each, task.stop);
    };
    // Images wait for a model that is still loading.
    if (std::ranges::none_of(files, has_model_extension))
        loader_.enqueue(job, viewer_.show_problem());
    else
        loader_.replace(job, viewer_.show_problem());
}

void Opener::bind(const Bindings& bindings) {
    constexpr std::size_t most_listed = 6;
    Settings& settings = viewer_.settings;
    for (const auto& [place, file] : bindings) {
        settings.bindings[place] = file;
        // A map for all materials would hide the new one.
        if (place.second == BindSlot::color || place.second == BindSlot::normal)
            find_setting(place.second == BindSlot::color ? "texture" : "normal-map").set(settings, {"auto"});
        else if (place.second != BindSlot::opacity && file != "none" && settings.view.mode == Mode::lit)
            settings.view.mode = Mode::studio;
        if (file != "none" && bindings.size() <= most_listed)
            viewer_.notices.push_back(describe_binding(place, file));
    }
    if (bindings.size() > most_listed)
        viewer_.notices.push_back(
            fmt::format("{} images are now bound. The list of materials shows them.", bindings.size()));
}

void Opener::bind_images(const std::vector<fs::path>& files, const std::vector<fs::path>& folders,
                         const fs::path& with_model) {
    const auto match = [=, this](const std::vector<fs::path>& in_folders) {
        const Shared<Scene>& scene = builder_.scene();
        if (!with_model.empty() && (!scene || scene->model->path != with_model)) // It failed to open.
            return;
        if (!scene && files.empty())
            return viewer_.show_problem()(
                Error(utf8(folders[0]), "there is no model to put this folder's images on", "Open a model first")
                    .what());
        std::vector<fs::path> images = in_folders, unnamed;
        const std::vector<std::string> materials = scene ? material_names(*scene->model) : std::vector<std::string>();
        const Green green = expected_green(viewer_.settings.a.engine, false);
        // For one or two images on one material, the pixels tell a colour map from a normal map better than a name
        // does.
        const bool is_simple = materials.size() == 1 && files.size() <= 2;
        for (const fs::path& file : files) {
            const Bindings alone = materials.empty() || scene->model->is_stand_in
                                       ? Bindings()
                                       : match_textures(materials, scene->model->path, {&file, 1}, true).bindings;
            const bool is_plain = alone.empty() || (is_simple && alone.begin()->first.second <= BindSlot::normal &&
                                                    !names_udim_tile(utf8(file)));
            if (with_model.empty() || !uses(*scene->model, file))
                (is_plain ? unnamed : images).push_back(fs::absolute(file));
        }
        if (!images.empty() || !folders.empty()) {
            const TextureMatches matches = match_textures(materials, scene->model->path, images, true, green);
            bind(matches.bindings);
            viewer_.notices.insert(viewer_.notices.end(), matches.problems.begin(), matches.problems.end());
        }
        for (const fs::path& file : unnamed)
            if (images.empty() || is_simple)
                bind_image(file);
            else
                viewer_.notices.push_back(
                    fmt::format("{} names no material and slot. Drop it on a slot to bind it.", utf8(file.filename())));
    };
    const auto job = [this, folders, match](const Task& task) {
        std::vector<fs::path> images;
        for (const fs::path& folder : folders)
            std::ranges::copy(images_in(folder), std::back_inserter(images));
        viewer_.inbox.send([match, images] { match(images); }, task.stop);
    };
    loader_.enqueue(job, viewer_.show_problem());
}

void Opener::bind_image(const fs::path& file) {
    const auto job = [this, file](const Task& task) {
        task.begin("Reading images");
        const bool is_normal_map = holds_normals(kind_of(*load_normal_map({{utf8(file), file}}, task).image));
        const auto use = [this, file, is_normal_map] {
            const Shared<Scene>& scene = builder_.scene();

            if (is_normal_map && (!scene || scene->model->is_stand_in))
                return open_model({file, carried_over(viewer_.settings), {}});
            if (!scene)
                return viewer_.show_problem()(Error(utf8(file),
                                                    "this is not a normal map, and there is no model to put it on",
                                                    "Open a model first")
                                                  .what());
            find_setting(is_normal_map ? "normal-map" : "texture").set(viewer_.settings, {utf8(fs::absolute(file))});
            viewer_.notices.push_back(
                fmt::format("{} is now the {} map{}", utf8(file.filename()), is_normal_map ? "normal" : "colour",
                            scene->model->materials.size() > 1
                                ? " of all materials. To bind it to one, drop it on that material's slot."
                                : "."));
        };
        viewer_.inbox.send(use, task.stop);
    };
    loader_.enqueue(job, viewer_.show_problem());
}

bool Opener::supplies_missing_input(const std::vector<fs::path>& files) {
    if (!reopening_)
        return false;
    auto found = std::ranges::find(files, fs::path(missing_input()), &fs::path::filename);
    if (found == files.end())
        found = std::ranges::find_if(files, state() == State::needs_model             ? has_model_extension
                                            : has_panorama_extension(missing_input()) ? has_panorama_extension
                                                                                      : has_image_extension);
    if (found != files.end())
        supply_missing_input(*found);
    else
        reopening_.reset();
    return found != files.end();
}

void Opener::continue_reopening(Reopening reopening) {
    Reopened& reopened = reopening.reopened;
    reopening_.reset();
    if (reopening.overrides.contains("outside-images"))
        reopened.view.settings.outside_images = false;
    if (reopened.model.empty() || !reopened.missing_images.empty())
        reopening_ = std::move(reopening);
    else
        open_model({reopened.model, with_assignments(reopened.settings, reopening.overrides), reopened});
}

Opener::State Opener::state() const {
    return !reopening_ ? State::ready : reopening_->reopened.model.empty() ? State::needs_model : State::needs_image;
}

std::string Opener::missing_input() const {
    if (state() == State::ready)
        return {};
    const Reopened& reopened = reopening_->reopened;
    return state() == State::needs_model ? reopened.view.inputs[0].name : reopened.missing_images[0];
}

void Opener::supply_missing_input(const fs::path& file) {
    const std::string name = missing_input();
    if (!reopening_)
        return;
    Reopening reopening = *std::exchange(reopening_, {});
    Reopened& reopened = reopening.reopened;
    if (!reopened.model.empty()) {
        each_image_file(reopened.settings, [&](std::string& path) { path = path == name ? utf8(file) : path; });
        std::erase(reopened.missing_images, name);
        continue_reopening(std::move(reopening));
    } else if (!file.empty()) {
        const auto job = [this, reopening, file, known = viewer_.preferences.recent](const Task& task) mutable {
            reopening.reopened =
                reopen(reopening.reopened.view, reopening.view_file, file, known, reopening.reopened.named);
            viewer_.inbox.send([this, reopening] { continue_reopening(reopening); }, task.stop);
        };
        loader_.replace(job, viewer_.show_problem());
    }
}

} // namespace tbn
