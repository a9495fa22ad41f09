#include "app/settings/reopen.hpp"

#include "app/built_ins.hpp"
#include "app/settings/setting_table.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/texture_names.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

namespace fs = std::filesystem;

/// `hash` is the one to prefer. Empty for that of the first input with this name.
fs::path locate(const std::string& name, const Reopened& reopened, FileFinder& finder, std::string hash = {}) {
    const auto input = std::ranges::find(reopened.view.inputs, name, &Input::name);
    if (hash.empty() && input != reopened.view.inputs.end())
        hash = input->hash;
    std::vector<fs::path> found;
    for (const fs::path& folder : reopened.folders) {
        // The finder reads a backslash as a step into a folder, which a view may not take.
        const fs::path path = finder.find(name, folder);
        if (!path.empty() && fold_name(utf8(path.filename())) == fold_name(name) &&
            std::ranges::count(found, path) == 0)
            found.push_back(path);
    }
    if (found.empty() && !reopened.model.empty()) // A folder of textures may have any name.
        std::ranges::copy_if(
            images_in(reopened.model.parent_path()), std::back_inserter(found),
            [&](const fs::path& path) { return path.filename() == name && hash_of_file(path) == hash; });
    if (found.size() > 1)
        for (const fs::path& path : found)
            if (hash_of_file(path) == hash)
                return path;
    return found.empty() ? fs::path() : found[0];
}

bool has_hash_of(const SavedView& view, const fs::path& file) {
    const std::string hash = hash_of_file(file);
    return !hash.empty() && std::ranges::count(view.inputs, hash, &Input::hash) > 0;
}

/// A view can name any file. It gets the model's own images and those that the user named, and otherwise only the very
/// images that it was saved with, from beside it or from the recent files themselves.
bool may_use(const Reopened& reopened, const fs::path& image) {
    std::error_code ignored;
    const auto is_image = [&](const fs::path& file) { return fs::equivalent(file, image, ignored); };
    if ((!reopened.model.empty() && is_with_model(image, reopened.model.parent_path())) ||
        std::ranges::any_of(reopened.named, is_image))
        return true;
    return (is_with_model(image, reopened.view_file.parent_path()) || std::ranges::any_of(reopened.recent, is_image)) &&
           has_hash_of(reopened.view, image);
}

} // namespace

Reopened reopen(SavedView view, const fs::path& view_file, const fs::path& model, std::span<const fs::path> recent,
                std::span<const fs::path> named) {
    Reopened out{std::move(view),
                 model,
                 {},
                 {},
                 {},
                 {view_file.parent_path()},
                 view_file,
                 {recent.begin(), recent.end()},
                 {named.begin(), named.end()}};
    for (const std::span<const fs::path> files : {named, recent})
        for (const fs::path& file : files)
            out.folders.push_back(file.parent_path());
    FileFinder finder;
    if (out.model.empty())
        out.model = locate(out.view.inputs[0].name, out, finder);
    for (const Sample& sample : samples())
        if (out.model.empty() && sample.files[0] == out.view.inputs[0].name)
            out.model = unpack_sample(sample);
    if (!out.model.empty())
        out.folders.insert(out.folders.begin(), out.model.parent_path());

    out.settings = out.view.settings;
    out.settings.outside_images = false;
    auto hash = out.view.image_hashes.begin();
    each_image_file(out.settings, [&](std::string& path) {
        const fs::path found = locate(path, out, finder, hash == out.view.image_hashes.end() ? "" : *hash++);
        if (!found.empty() && may_use(out, found)) {
            path = utf8(found);
            return;
        }
        out.missing_images.push_back(path);
        if (!found.empty())
            out.outside_images[path] = found;
    });
    return out;
}

void find_missing_images(Model& model, const Reopened& reopened) {
    FileFinder finder;
    std::map<std::string, ImageSource> known;
    each_image(model, [&](ImageSource& image) {
        // Only those that the view's author had.
        if ((image.found() && !image.is_outside) ||
            std::ranges::count(reopened.view.inputs, image.name, &Input::name) == 0)
            return;
        const auto [entry, is_new] = known.try_emplace(image.key().second, image);
        ImageSource& source = entry->second;
        if (is_new && source.found()) {
            source.is_outside = !has_hash_of(reopened.view, source.path);
        } else if (is_new) {
            source.path = locate(source.name, reopened, finder);
            source.is_outside = source.found() && !may_use(reopened, source.path);
        }
        image = source;
    });
}

std::vector<std::string> changed_inputs(const SavedView& view, std::span<const Input> now) {
    std::vector<std::string> sentences;
    for (const Input& input : view.inputs) {
        const auto found =
            &input == view.inputs.data() ? now.begin() : std::ranges::find(now, input.name, &Input::name);
        if (found == now.end())
            sentences.push_back(fmt::format("The view was saved with {}, which is not in use now.", input.name));
        else if (!input.hash.empty() && std::ranges::count(now, input.hash, &Input::hash) == 0)
            sentences.push_back(fmt::format(
                "{} differs from the file that the view was saved with: its hash has changed.", found->name));
    }
    return sentences;
}

} // namespace tbn
