#include "app/document/document.hpp"

#include "app/built_ins.hpp"
#include "app/settings/setting_table.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include <future>

namespace tbn {
namespace {

/// One image for all materials.
Texture chosen_texture(const std::string& choice, std::span<const std::string_view> built_in, LoadMap load,
                       const Task& task, Packing packing = Packing::rgb) {
    if (choice == "none")
        return {};
    if (std::ranges::find(built_in, choice) != built_in.end())
        return {std::make_shared<const Image>(built_in_image(choice)), {.source = {choice}}, Texture::Origin::built_in};
    const ImageSource source{printable(utf8(std::filesystem::path(choice).filename())), choice};
    return load({.source = source, .packing = packing}, task);
}

/// A picture needs all its maps at once, and GL keeps a copy of each. The commands decode one when they need it, except
/// that `check` reads a few normal maps while it works on the mesh.
ImageBudget budget_for(Purpose purpose, Slot slot) {
    if (purpose == Purpose::draw)
        return {std::size_t{640} << 20, true};
    return {purpose == Purpose::check && slot == Slot::normal ? std::size_t{96} << 20 : 0};
}

bool has_no_transparency(const Image& image) {
    const auto step = static_cast<std::size_t>(image.bits / 2);
    for (std::size_t high_alpha = step - 1; high_alpha < image.bytes.size(); high_alpha += step)
        if (image.bytes[high_alpha] != 255)
            return false;
    return true;
}

dmat4 matrix_of(const Move& move, dvec3 center) {
    const dvec3 turn = glm::radians(dvec3(move.turn));
    dmat4 matrix = glm::translate(dmat4(1), center + dvec3(move.offset));
    matrix = glm::rotate(glm::rotate(glm::rotate(matrix, turn.x, {0, 1, 0}), turn.y, {1, 0, 0}), turn.z, {0, 0, 1});
    return glm::translate(glm::scale(matrix, dvec3(move.scale)), -center);
}

std::vector<bool> hidden_faces(const Model& model, const std::set<std::string>& names) {
    std::vector<bool> hidden(names.empty() ? 0 : model.mesh.face_count());
    const auto hide = [&](const auto& runs) {
        for (const auto& run : runs)
            if (names.contains(run.name))
                std::fill_n(hidden.begin() + run.first_face, run.face_count, true);
    };
    hide(model.mesh.objects);
    hide(model.parts);
    return hidden;
}

} // namespace

Shared<LoadedTextures> Document::normal_maps(const Pipeline& pipeline, const Task& task) {
    const std::string& choice = pipeline.normal_map;
    const Packing packing = packing_of(pipeline, model());
    Shared<LoadedTextures> maps = normal_maps_.get({choice, packing}, [&] {
        task.begin("Reading images");
        if (choice.empty())
            return load_normal_maps(model(), task, budget_for(purpose_, Slot::normal), packing);
        return LoadedTextures{Textures(model().materials.size(),
                                       chosen_texture(choice, built_in_normal_maps, load_normal_map, task, packing)),
                              {}};
    });
    if (!pipeline.strength)
        return maps;
    return strengthened_maps_.get({choice, packing, *pipeline.strength}, [&] {
        LoadedTextures changed = *maps;
        for (Texture& map : changed.textures)
            map.binding.strength = *pipeline.strength;
        return changed;
    });
}

Shared<LoadedTextures> Document::color_maps(const std::string& choice, const Task& task) {
    return color_maps_.get(choice, [&] {
        task.begin("Reading images");
        if (choice.empty())
            return load_color_maps(model(), task, budget_for(purpose_, Slot::color));
        const Texture texture = chosen_texture(choice, built_in_textures, load_color_map, task);
        return LoadedTextures{Textures(model().materials.size(), texture), {}};
    });
}

Shared<std::map<Slot, Textures>> Document::separate_maps(bool for_studio, const Task& task) {
    constexpr std::array slots{Slot::opacity, Slot::roughness, Slot::metal, Slot::occlusion, Slot::emission};
    return separate_maps_.get(for_studio, [&] {
        return load_other_maps(model(), std::span(slots).first(for_studio ? slots.size() : 1), task,
                               budget_for(purpose_, Slot::opacity));
    });
}

Shared<std::map<Slot, Textures>> Document::other_maps(bool for_studio, const Task& task) {
    return other_maps_.get(for_studio, [&] {
        std::map<Slot, Textures> maps = *separate_maps(for_studio, task);
        std::map<const Image*, bool> is_opaque;
        for (std::size_t i = 0; maps.contains(Slot::opacity) && i < model().materials.size(); ++i) {
            Texture& map = maps[Slot::opacity][i];
            const std::optional<MapBinding>& color = model().materials[i].color_map;
            const bool is_in_color = color && color->source.key() == map.binding.source.key();
            if (is_in_color)
                map.image = color_maps("", task)->textures[i].image;
            if (!map.image)
                continue;
            const auto [known, is_new] = is_opaque.try_emplace(map.image.get());
            known->second = is_new ? has_no_transparency(*map.image) : known->second;
            if (map.binding.channel == Channel::any && !known->second)
                map.binding.channel = Channel::alpha;
            if (map.binding.channel == Channel::alpha && known->second)
                map.image = nullptr;
        }
        return maps;
    });
}

Shared<Environment> Document::environment(const std::string& file) {
    return environments_.get(file, [&] {
        if (!file.empty())
            return std::make_shared<const Environment>(prefiltered(load_panorama(file)));
        static const auto built_in = std::make_shared<const Environment>(studio_environment());
        return built_in;
    });
}

Shared<Textures> Document::bound_normal_maps(const Pipeline& pipeline, const Task& task) {
    return pipeline.normal_map.empty() ? own_bindings(Slot::normal) : textures_of(normal_maps(pipeline, task));
}

Shared<Textures> Document::bound_color_maps(const std::string& choice, const Task& task) {
    return choice.empty() ? own_bindings(Slot::color) : textures_of(color_maps(choice, task));
}

Shared<Textures> Document::own_bindings(Slot slot) {
    return bindings_.get(slot, [&] {
        Textures maps;
        for (const Material& material : model().materials)
            maps.push_back({.binding = material.map(slot) != nullptr ? *material.map(slot) : MapBinding()});
        return maps;
    });
}

void Document::read_images(const Settings& settings, const Task& task, const std::function<void()>& meanwhile,
                           bool for_studio) {
    Timings timings;
    // Each thread has a memo to itself.
    std::future<void> read = std::async(std::launch::async, [&] {
        const StageTimer timer(timings, "images");
        auto colors = std::async(std::launch::async, [&] { return color_maps(settings.texture, task); });
        auto others = std::async(std::launch::async,
                                 [&] { return purpose_ == Purpose::draw ? separate_maps(for_studio, task) : nullptr; });
        normal_maps(settings.a, task);
        colors.get();
        others.get();
    });
    meanwhile();
    read.get();
    analyzer.timings["images"] += timings["images"];
}

Recipe Document::recipe(const Pipeline& pipeline, const Task& task) {
    const Shared<Textures> maps = bound_normal_maps(pipeline, task);
    Recipe recipe = resolve(pipeline, model(), *maps);
    if (!model().traits.leaves_v_open || pipeline.flip_v || !maps->front().binding.source.found())
        return recipe;
    const auto test = [&] {
        const Pipeline plain{.normal_map = pipeline.normal_map};
        const Diagnosis found =
            diagnose(analyzer, resolve(plain, model(), *maps), normal_maps(plain, task)->textures, {}, task);
        return std::ranges::count(found.findings, "map-upside-down", &Finding::id) > 0;
    };
    if (*is_upside_down_.get(pipeline.normal_map, test))
        recipe.flip_v = !model().mesh.v_flipped;
    return recipe;
}

std::vector<Placement> Document::placements(const Settings& settings) const {
    const Mesh& mesh = model().mesh;
    std::vector<Placement> all = placements_of(mesh);
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Object& object = mesh.objects[i];
        const auto move = settings.moves.find(object.name);
        if (move == settings.moves.end() || move->second == Move{})
            continue;
        const Box<double> bounds = measure_faces(mesh, object.first_face, object.face_count, all[i]).bounds;
        all[i] = make_placement(matrix_of(move->second, bounds.center()) * all[i].matrix);
        const Box<double> moved = measure_faces(mesh, object.first_face, object.face_count, all[i]).bounds;
        if (!std::isfinite(Bounds{moved.min, moved.max}.radius()))
            throw Error("", fmt::format("The transform takes {} beyond the range of numbers", excerpt(object.name)));
    }
    return all;
}

Shared<Arrangement> Document::arrangement(const Settings& settings) {
    return arrangements_.get({settings.hidden, settings.moves}, [&] {
        return arrange_objects(model().mesh, placements(settings), hidden_faces(model(), settings.hidden));
    });
}

Shared<Thickness> Document::thickness(const Settings& settings, MeshOptions cut, const Task& task) {
    task.begin("Baking thickness");
    return analyzer.thickness(cut, placements(settings), settings.thickness_options, task);
}

Shared<Diagnosis> Document::diagnosis(const Settings& settings, const Task& task) {
    const Recipe a = recipe(settings.a, task);
    return diagnoses_.get({settings.a, settings.texture}, [&] {
        const Shared<LoadedTextures> normals = normal_maps(settings.a, task);
        std::vector<Finding> earlier = color_maps(settings.texture, task)->findings;
        earlier.insert(earlier.end(), normals->findings.begin(), normals->findings.end());
        task.begin("Looking for faults");
        return diagnose(analyzer, a, normals->textures, earlier, task);
    });
}

Document::Shaded Document::shaded(const Pipeline& pipeline, const Task& task) {
    const Recipe resolved = recipe(pipeline, task);
    task.begin("Computing frames");
    return {analyzer.mesh(resolved.mesh_options()), analyzer.frames(resolved, task), normal_maps(pipeline, task),
            resolved.decoding};
}

Difference Document::difference(const Settings& settings, const Pipeline& a, const Pipeline& b, const Task& task) {
    return *differences_.get({a, b, settings.moves}, [&] {
        const Shaded first = shaded(a, task), second = shaded(b, task);
        task.begin("Comparing");
        const StageTimer timer(analyzer.timings, "difference");
        return measure_difference(first.view(), second.view(), placements(settings), task);
    });
}

void check_names(const Settings& settings, const Model& model) {
    const auto names_in = [](const auto&... lists) {
        Texts names;
        (std::ranges::for_each(lists, [&](const auto& entry) { names.push_back(entry.name); }), ...);
        std::ranges::sort(names);
        return names;
    };
    const auto require = [&](const std::string& name, const Texts& names, std::string_view kind) {
        if (!std::ranges::binary_search(names, name))
            throw Error(utf8(model.path), fmt::format("there is no {} named {}", kind, excerpt(name)),
                        nearest_name(name, names));
    };
    const Texts objects = settings.moves.empty() ? Texts() : names_in(model.mesh.objects);
    const Texts runs = settings.hidden.empty() ? Texts() : names_in(model.mesh.objects, model.parts);
    for (const auto& move : settings.moves)
        require(move.first, objects, "object");
    for (const std::string& name : settings.hidden)
        require(name, runs, "object or group");
    if (!settings.view.bone.empty())
        require(settings.view.bone, names_in(model.bones), "bone");
    if (settings.selection.is_element() && settings.selection.corner >= model.mesh.corner_count())
        throw Error(utf8(model.path), fmt::format("there is no triangle {}", face_of(settings.selection.corner)),
                    fmt::format("The last is {}", model.mesh.face_count() - 1));
}

std::vector<std::filesystem::path> input_files(const Model& model, Settings settings) {
    std::vector<std::filesystem::path> files = input_files(model);
    each_image_file(settings, [&](const std::string& path) {
        if (std::ranges::count(files, std::filesystem::path(path)) == 0)
            files.emplace_back(path);
    });
    return files;
}

std::vector<std::filesystem::path> shareable_input_files(const Model& model, const Settings& settings) {
    std::set<std::filesystem::path> withheld;
    each_image(model, [&](const ImageSource& image) {
        if (image.is_outside && !settings.outside_images)
            withheld.insert(image.path);
    });
    std::vector<std::filesystem::path> files = input_files(model, settings);
    std::erase_if(files, [&](const std::filesystem::path& file) { return withheld.contains(file); });
    return files;
}

std::vector<std::filesystem::path> protected_files(const Model& model, const Settings& settings) {
    std::vector<std::filesystem::path> files = named_files(model);
    std::ranges::copy(input_files(model, settings), std::back_inserter(files));
    return files;
}

std::set<std::string> withhold_outside_images(Textures& maps, const Settings& settings) {
    std::set<std::string> names;
    for (Texture& map : maps)
        if (map.binding.source.is_outside && !settings.outside_images)
            names.insert(std::exchange(map, {}).binding.source.name);
    return names;
}

} // namespace tbn
