// How the viewer opens models, images and saved views, and reloads them.

#include "app/platform/folders.hpp"
#include "app/viewer/viewer.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn {

namespace fs = std::filesystem;

bool is_sample(const fs::path& file) {
    return file.string().starts_with(cache_folder().string());
}

struct Viewer::Loaded {
    std::shared_ptr<Document> document;
    Shared<Scene> scene;
    Settings settings; ///< Those of the scene.
    std::vector<fs::path> suggested_maps;
    bool ends_with_line_end = false;

    Loaded(Start start, const Task& task)
        : document(open_document(start, Purpose::draw, task)), settings(start.settings) {
        if (!is_sample(start.model))
            suggested_maps = suggest_normal_maps(document->model());
        const InputFile file(start.model);
        std::array<char, 1> last{};
        file.read(file.size() - 1, last);
        ends_with_line_end = is_blank(last[0]);
    }

    void build_first_scene(const Settings& wanted, const Task& task) {
        settings = wanted;
        scene = std::make_shared<const Scene>(first_scene(*document, settings, task));
    }
};

namespace {

constexpr Index most_faces_for_axes = 3000;

/// Tangent- and object-space maps hold unit vectors; one saved with a gamma holds longer ones that lean toward blue.
bool looks_like_normals(const Image& image) {
    constexpr int side = 24;
    int normals = 0;
    for (int i = 0; i < side * side; ++i) {
        const vec3 v = vec3(image.texel(i % side * image.width / side, i / side * image.height / side)) * 2.0F - 1.0F;
        normals += std::abs(length(v) - 1) < 0.05F || (v.z > 0.6F && length(v) < 1.3F) ? 1 : 0;
    }
    return normals > side * side * 2 / 5; // The rest may be a black background.
}

/// Files that were opened together.
struct Dropped {
    std::optional<SavedView> view;
    fs::path view_file, model;
    std::vector<fs::path> images;
};

Dropped sort_out(const std::vector<fs::path>& files) {
    Dropped out;
    for (const fs::path& file : files) {
        if (!has_model_extension(file) && !has_image_extension(file))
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
    if (!out.view && out.model.empty() && out.images.empty())
        out.model = files[0]; // The loader says what is wrong with it.
    return out;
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

/// A text model that was cut short often still parses, and a cut image is only a finding. Returns why the files seem
/// half-written, or nothing.
std::string sign_of_cut(const Scene& before, const Scene& now) {
    const auto has_repair = [](const Scene& scene, std::string_view id) {
        return std::ranges::count(scene.model->repairs, id, &Finding::id) > 0;
    };
    for (const std::string_view id :
         {"unclosed-block", "count-mismatch", "missing-material-library", "missing-material"})
        if (has_repair(now, id) && !has_repair(before, id))
            return std::ranges::find(now.model->repairs, id, &Finding::id)->message;
    for (const auto maps : {&Pane::normal_maps, &Pane::color_maps})
        for (const Texture& map : *(now.a.pane.*maps)) {
            const auto had_it = [&](const Texture& old) {
                return old.image && old.binding.source.name == map.binding.source.name;
            };
            if (!map.image && map.binding.source.found() && std::ranges::any_of(*(before.a.pane.*maps), had_it))
                return map.binding.source.name + " cannot be read.";
        }
    return {};
}

} // namespace

void Viewer::adopt(const Loaded& loaded) {
    computer_.cancel();
    document_ = loaded.document;
    timings_ = document_->analyzer.timings;
    scene_ = loaded.scene;
    shown_ = loaded.settings;
    loaded_options_ = load_options(loaded.settings);
    if (scene_->reduced_side)
        notices.push_back(reduction_sentence(*scene_));
    suggested_maps_ = loaded.suggested_maps;
    ended_with_line_end_ = loaded.ends_with_line_end;
    forget_what_is_gone(settings, *scene_->model);
    requested_.reset();
    settled_ = settings;
}

void Viewer::open_model(const Start& start, bool usual_overlays) {
    const auto job = [this, start, usual_overlays](const Task& task) {
        Loaded loaded(start, task);
        const Model& model = loaded.document->model();
        Settings chosen = loaded.settings;
        if (!start.reopened)
            check_names(chosen, model);
        if (usual_overlays) {
            chosen.view.overlays.set(Overlay::seams);
            chosen.view.overlays.set(Overlay::axes, model.mesh.face_count() <= most_faces_for_axes);
        }
        loaded.build_first_scene(chosen, task);
        const Remarks changes = start.reopened
                                    ? changed_inputs(start.reopened->view, describe_inputs(input_files(model, chosen)))
                                    : Remarks();
        const auto show = [this, start, loaded, chosen, changes] {
            settings = chosen;
            history = History(chosen);
            requested_options_ = load_options(chosen);
            reopened_ = start.reopened;
            notices = changes;
            add_recent(preferences, start.model);
            adopt(loaded);
        };
        inbox.send(show, task.stop);
    };
    loader_.replace(job, show_problem());
}

void Viewer::open_sample(const Sample& sample) {
    const auto job = [this, &sample, plain = carried_over(settings)](const Task& task) {
        Start start{unpack_sample(sample), plain, {}};
        if (!sample.setting[0].empty())
            find_setting(sample.setting[0]).set(start.settings, {std::string(sample.setting[1])});
        inbox.send([this, start] { open_model(start, true); }, task.stop);
    };
    loader_.replace(job, show_problem());
}

void Viewer::open_request(const Request& request) {
    const fs::path model = request.models.empty() ? "" : request.models[0];
    settings = with_assignments({}, request.assignments);
    if (request.from.empty() && !has_image_extension(model) && extension_of(model) != ".json") {
        if (!model.empty())
            open_model({model, settings, {}}, !request.assignments.contains("overlay"));
        return;
    }
    const auto job = [this, request, model, plain = settings, known = preferences.recent](const Task& task) {
        const fs::path view_file = request.from.empty() ? model : fs::path(request.from);
        const std::optional<SavedView> view =
            request.from.empty() ? read_saved_view(view_file) : require_saved_view(view_file);
        if (!view)
            return inbox.send(
                [=, this] {
                    open_model({model, plain, {}}, !request.assignments.contains("overlay"));
                },
                task.stop);
        const Reopening reopening{reopen(*view, view_file, request.from.empty() ? "" : model, known), view_file,
                                  request.assignments};
        inbox.send([this, reopening] { continue_reopening(reopening); }, task.stop);
    };
    loader_.replace(job, show_problem());
}

void Viewer::open_all(const std::vector<fs::path>& files) {
    if (files.empty() || supplies_missing_input(files))
        return;
    const auto job = [this, files, known = preferences.recent](const Task& task) {
        task.begin("Opening");
        const Dropped dropped = sort_out(files);
        if (dropped.view) {

            const Reopening reopening{
                reopen(*dropped.view, dropped.view_file, dropped.model, known, files), dropped.view_file, {}};
            return inbox.send([this, reopening] { continue_reopening(reopening); }, task.stop);
        }
        const auto open_each = [this, dropped] {
            if (!dropped.model.empty())
                open_model({dropped.model, carried_over(settings), {}}, true);
            for (const fs::path& image : dropped.images)
                bind_image(image, dropped.model);
        };
        inbox.send(open_each, task.stop);
    };
    // Images wait for a model that is still loading.
    if (std::ranges::all_of(files, has_image_extension))
        loader_.enqueue(job, show_problem());
    else
        loader_.replace(job, show_problem());
}

void Viewer::bind_image(const fs::path& file, const fs::path& with_model) {
    const auto job = [this, file, with_model](const Task& task) {
        task.begin("Reading images");
        const bool is_normal_map = looks_like_normals(*load_normal_map({{file.string(), file}}, task).image);
        const auto bind = [this, file, with_model, is_normal_map] {
            // Its model failed to open, or names it and knows better which materials it serves.
            if (!with_model.empty() && (!scene_ || scene_->model->path != with_model || uses(*scene_->model, file)))
                return;
            if (!scene_)
                return show_problem()(
                    Error(file.string(), "there is no model to put this image on", "Open a model first").what());
            find_setting(is_normal_map ? "normal-map" : "texture").set(settings, {fs::absolute(file).string()});
            notices.push_back(fmt::format("{} is now the {}.", file.filename().string(),
                                          is_normal_map ? "normal map" : "colour texture"));
        };
        inbox.send(bind, task.stop);
    };
    loader_.enqueue(job, show_problem());
}

bool Viewer::supplies_missing_input(const std::vector<fs::path>& files) {
    if (!reopening_)
        return false;
    auto found = std::ranges::find(files, fs::path(missing_input()), &fs::path::filename);
    if (found == files.end())
        found =
            std::ranges::find_if(files, reopening_->reopened.model.empty() ? has_model_extension : has_image_extension);
    if (found != files.end())
        supply_missing_input(*found);
    else
        reopening_.reset();
    return found != files.end();
}

void Viewer::continue_reopening(Reopening reopening) {
    Reopened& reopened = reopening.reopened;
    reopening_.reset();
    if (reopening.overrides.contains("outside-images"))
        reopened.view.settings.outside_images = false;
    if (reopened.model.empty() || !reopened.missing_images.empty())
        reopening_ = std::move(reopening);
    else
        open_model({reopened.model, with_assignments(reopened.settings, reopening.overrides), reopened}, false);
}

std::string Viewer::missing_input() const {
    if (!reopening_)
        return {};
    const Reopened& reopened = reopening_->reopened;
    return reopened.model.empty() ? reopened.view.inputs[0].name : reopened.missing_images[0];
}

void Viewer::supply_missing_input(const fs::path& file) {
    const std::string name = missing_input();
    if (!reopening_)
        return;
    Reopening reopening = *std::exchange(reopening_, {});
    Reopened& reopened = reopening.reopened;
    if (!reopened.model.empty()) {
        each_image_file(reopened.settings, [&](std::string& path) { path = path == name ? file.string() : path; });
        std::erase(reopened.missing_images, name);
        continue_reopening(std::move(reopening));
    } else if (!file.empty()) {
        const auto job = [this, reopening, file, known = preferences.recent](const Task& task) mutable {
            reopening.reopened =
                reopen(reopening.reopened.view, reopening.view_file, file, known, reopening.reopened.named);
            inbox.send([this, reopening] { continue_reopening(reopening); }, task.stop);
        };
        loader_.replace(job, show_problem());
    }
}

void Viewer::reload() {
    requested_options_ = load_options(settings);
    const auto job = [this, start = Start{scene_->model->path, settings, reopened_}](const Task& task) {
        Loaded loaded(start, task);
        loaded.build_first_scene(start.settings, task);
        inbox.send([this, loaded] { adopt(loaded); }, task.stop);
    };
    loader_.replace(job, show_problem());
}

void Viewer::reload_changed_files() {
    const auto job = [this, start = Start{scene_->model->path, settings, reopened_}, before = scene_,
                      was_whole = ended_with_line_end_](const Task& task) {
        Loaded loaded(start, task);
        loaded.build_first_scene(start.settings, task);
        if (loaded.scene->model->format == "obj" && was_whole && !loaded.ends_with_line_end)
            throw Error(start.model.filename().string(), "it ends in the middle of a line");
        if (const std::string sign = sign_of_cut(*before, *loaded.scene); !sign.empty())
            throw std::runtime_error(sign);
        const auto show = [this, loaded, path = start.model] {
            if (scene_->model->path != path) // Another model was opened meanwhile.
                return;
            adopt(loaded);
            notices = {"Reloaded: a file changed on disk."};
        };
        inbox.send(show, task.stop);
    };
    loader_.enqueue(job, [this](const std::string& message) {
        notices = {"A file changed on disk but seems half-written, so the last good picture stays. " + message,
                   "File > Reload reads it as it is."};
    });
}

void Viewer::watch_inputs() {
    const Model& model = *scene_->model;
    std::vector<fs::path> files = input_files(model, settings);
    for (const Material& material : model.materials)
        for (const std::optional<MapBinding>& map : {material.color_map, material.normal_map})
            if (map && !map->source.found())
                files.push_back(model.path.parent_path() / map->source.name);
    if (files == watched_files_)
        return;
    watched_files_ = files;
    watcher_.emplace(files, [this] { inbox.send([this] { reload_changed_files(); }); });
    Settings chosen = settings;
    each_image_file(chosen, [&](const std::string& path) { add_recent(preferences, path); });
}

} // namespace tbn
