#include "app/settings/reopen.hpp"

#include "app/built_ins.hpp"
#include "app/settings/setting_table.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/text.hpp"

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
        if (!path.empty() && fold_name(path.filename().string()) == fold_name(name) &&
            std::ranges::count(found, path) == 0)
            found.push_back(path);
    }
    if (found.size() > 1)
        for (const fs::path& path : found)
            if (hash_of_file(path) == hash)
                return path;
    return found.empty() ? fs::path() : found[0];
}

} // namespace

Reopened reopen(SavedView view, const fs::path& view_file, const fs::path& model, std::span<const fs::path> known) {
    Reopened out{std::move(view), model, {}, {}, {view_file.parent_path()}};
    for (const fs::path& file : known)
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
    auto hash = out.view.image_hashes.begin();
    each_image_file(out.settings, [&](std::string& path) {
        if (const fs::path found = locate(path, out, finder, hash == out.view.image_hashes.end() ? "" : *hash++);
            found.empty())
            out.missing_images.push_back(path);
        else
            path = found.string();
    });
    return out;
}

void find_missing_images(Model& model, const Reopened& reopened) {
    FileFinder finder;
    for (Material& material : model.materials)
        for (std::optional<MapBinding>* map : {&material.color_map, &material.normal_map}) {
            // Only those that the view's author had.
            if (*map && !(*map)->source.found() &&
                std::ranges::count(reopened.view.inputs, (*map)->source.name, &Input::name) > 0)
                (*map)->source.path = locate((*map)->source.name, reopened, finder);
        }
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
