// Finds the image files that a model names, and says when what it finds may be another image.

#include "meshproc/io/find_file.hpp"
#include "meshproc/io/image_file.hpp"
#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

namespace tbn {
namespace {

namespace fs = std::filesystem;

/// With forward slashes, in one letter case.
fs::path comparable(std::string_view written) {
    std::string text = fold_name(written);
    std::ranges::replace(text, '\\', '/');
    return fs::path(text).lexically_normal();
}

/// A path from another machine says only the file's name. One inside the model's folder also says which folder, and
/// "metal/normal.png" is not "normal.png".
bool is_the_named_file(std::string_view written, const fs::path& found) {
    const std::string name = fold_name(last_name(written));
    const fs::path real = comparable(utf8(fs::absolute(found)));
    const bool names_no_format = !has_image_extension(name) && real.stem() == name;
    const bool is_numbered_copy = fs::path(name).stem() == real.filename(); // Blender's "wood.png.001".
    if (real.filename() != name && !names_no_format && !is_numbered_copy)
        return false;
    const fs::path path = comparable(written);
    const std::string folder = utf8(path.parent_path().filename());
    const bool is_foreign = path.is_absolute() || *path.begin() == ".." || written.find(':') != std::string_view::npos;
    return is_foreign || folder.empty() || folder == real.parent_path().filename() ||
           std::ranges::count(texture_folder_names, folder) > 0;
}

class ImageFinder {
public:
    ImageFinder(Model& model, FileFinder& finder) : model_(model), finder_(finder), home_(model.path.parent_path()) {}

    /// `source.name` is the path as written, which starts at `folder` or else beside the model.
    void find(ImageSource& source, const fs::path& folder) {
        if (source.found()) { // It is embedded, or the user has named it.
            source.name = printable(last_name(source.name));
            return;
        }
        ImageSource& known = found_[{source.name, folder}];
        if (known.name.empty()) {
            known.path = folder.empty() ? fs::path() : finder_.find_image(source.name, folder);
            if (known.path.empty())
                known.path = finder_.find_image(source.name, home_);
            known.name = printable(known.path.empty() ? last_name(source.name) : utf8(known.path.filename()));
            known.is_outside = known.found() && !is_with_model(known.path, home_);
        }
        source = known;
    }

    /// The same for a map that is in use.
    void find_map(ImageSource& source, const fs::path& folder) {
        const std::string written = source.name;
        const bool was_found = source.found();
        find(source, folder);
        if (was_found || source.path.empty() || !judged_.emplace(written, folder).second)
            return;
        std::error_code ignored;
        const bool is_in_place = fs::equivalent((folder.empty() ? home_ : folder) / written, source.path, ignored);
        // Of two paths that lead to one file only by its name, at most one can be right.
        const fs::path tail = comparable(written).parent_path().filename();
        const fs::path& first_tail = first_folder_.try_emplace(source.path, tail).first->second;
        const bool is_taken = !tail.empty() && !first_tail.empty() && first_tail != tail;
        if (is_in_place || (is_the_named_file(written, source.path) && !is_taken))
            return;
        const fs::path shown = source.is_outside ? source.path.filename() : source.path.lexically_relative(home_);
        const bool is_relative = comparable(written).is_relative() && written.find(':') == std::string::npos;
        const fs::path named = is_relative ? fs::path(written)
                               : is_taken  ? "..." / tail / last_name(written)
                                           : fs::path(last_name(written));
        report(model_.repairs, "texture-substituted",
               fmt::format("The image {} was not found, and {} stands in for it.", excerpt(utf8(named)),
                           excerpt(utf8(shown.empty() ? source.path.filename() : shown))));
    }

private:
    Model& model_;
    FileFinder& finder_;
    fs::path home_;
    std::map<std::pair<std::string, fs::path>, ImageSource> found_;
    std::set<std::pair<std::string, fs::path>> judged_;
    std::map<fs::path, fs::path> first_folder_; ///< For each file, the last folder of the first path that led to it.
};

} // namespace

void find_images(RawModel& raw, FileFinder& finder, const Task& task) {
    Model& model = raw.model;
    ImageFinder images(model, finder);
    for (RawMaterial& entry : raw.materials) {
        task.check();
        each_map(entry.material, [&](Slot, MapBinding& map) { images.find_map(map.source, entry.folder); });
    }
    raw.image_folders.resize(model.images.size());
    for (std::size_t i = 0; i < raw.image_folders.size(); ++i) {
        task.check();
        const fs::path& folder = raw.image_folders[i];
        // A file in a format that is not read may have a stand-in, and is still the model's.
        const std::string& written = model.images[i].name;
        if (!model.images[i].embedded && !has_image_extension(written))
            if (fs::path named = finder.find(written, folder.empty() ? model.path.parent_path() : folder);
                !named.empty())
                model.images.push_back({.path = std::move(named)});
        images.find(model.images[i], folder);
    }
}

} // namespace tbn
