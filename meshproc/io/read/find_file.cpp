#include "meshproc/io/find_file.hpp"

#include "meshproc/io/image_formats.hpp"
#include "meshproc/platform/system_files.hpp"
#include "meshproc/text.hpp"

#include <algorithm>

namespace tbn {
namespace {
namespace fs = std::filesystem;

/// The colon ends a drive letter or an engine's prefix.
constexpr std::string_view separators = "/\\:";

std::vector<std::string> names_in(std::string_view written) {
    std::vector<std::string> names;
    for (std::size_t begin = 0, end = 0; begin < written.size(); begin = end + 1) {
        end = std::min(written.find_first_of(separators, begin), written.size());
        if (const std::string_view name = written.substr(begin, end - begin); !name.empty() && name != ".")
            names.emplace_back(name);
    }
    return names;
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return !path.empty() && fs::is_regular_file(path, ignored);
}

} // namespace

std::string last_name(std::string_view written) {
    const std::vector<std::string> names = names_in(written);
    return names.empty() ? std::string() : names.back();
}

bool is_with_model(const fs::path& file, const fs::path& model_folder) {
    const fs::path home = real_path(model_folder / "."), real = real_path(file);
    if (home.empty() || real.empty())
        return false;
    const auto [in_home, in_file] = std::ranges::mismatch(home, real);
    if (in_home == home.end())
        return true;
    // Not "images": beside a download, that may well be the user's own pictures.
    constexpr std::array<std::string_view, 5> beside{"textures", "texture", "tex", "maps", "sourceimages"};
    return std::next(in_home) == home.end() && in_file != real.end() && std::next(in_file) != real.end() &&
           std::ranges::count(beside, lowercase(utf8(*in_file))) > 0;
}

const FileFinder::Listing& FileFinder::list(const fs::path& folder) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Listing>& as_asked = listings_[utf8(folder)];
    if (as_asked)
        return *as_asked;
    std::error_code failed;
    std::shared_ptr<Listing>& real = listings_[utf8(real_path(folder / ".") / "?")];
    if (!real) {
        real = std::make_shared<Listing>();
        for (fs::directory_iterator file(folder / ".", failed), end; !failed && file != end; file.increment(failed))
            real->emplace(fold_name(utf8(file->path().filename())), utf8(file->path().filename()));
    }
    return *(as_asked = real);
}

fs::path FileFinder::descend(fs::path folder, std::span<const std::string> names) {
    for (const std::string& name : names) {
        if (name == "..") {
            folder /= name;
            continue;
        }
        const auto [first, last] = list(folder).equal_range(fold_name(name));
        if (first == last)
            return {};
        // The exact spelling wins. After that the choice must not depend on the order on disk.
        folder /= std::min_element(first, last, [&](const auto& a, const auto& b) {
                      return (a.second != name) != (b.second != name) ? a.second == name : a.second < b.second;
                  })->second;
    }
    return folder;
}

const std::vector<fs::path>& FileFinder::search_folders(const fs::path& folder) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = search_folders_.try_emplace(utf8(folder), 1, folder);
    std::vector<fs::path>& folders = entry->second;
    const auto add = [&](std::string_view usual) {
        if (fs::path found = descend(folder, names_in(usual)); !found.empty())
            folders.push_back(std::move(found));
    };
    if (is_new) {
        std::ranges::for_each(texture_folder_names, add);
        add("../textures");
    }
    return folders;
}

fs::path FileFinder::find(std::string_view written, const fs::path& folder) {
    constexpr std::size_t longest_path = 4096; // Bytes. No system opens a longer one without special means.
    if (written.size() > longest_path || written.find('\0') != std::string_view::npos ||
        (names_are_unicode && !is_utf8(written)))
        return {};
    const bool remote = written.find_first_not_of("/\\") >= 2 || written.find("://") != std::string_view::npos;
    const std::vector<std::string> names = names_in(written);
    if (!remote && is_file(folder / written)) {
        // Where case is ignored, only the listing knows how the file is really spelt.
        const bool may_differ = names_ignore_case && !fs::path(written).has_root_path();
        const fs::path listed = may_differ ? descend(folder, names) : fs::path();
        return listed.empty() ? folder / written : listed;
    }
    for (const fs::path& start : search_folders(folder))
        for (std::size_t skipped = 0; skipped < names.size(); ++skipped)
            if (fs::path found = descend(start, std::span(names).subspan(skipped)); is_file(found))
                return found;
    return {};
}

fs::path FileFinder::find_image(std::string_view written, const fs::path& folder) {
    fs::path as_named = find(written, folder);
    if (has_image_extension(as_named) || (names_are_unicode && !is_utf8(written)))
        return as_named;
    // Blender calls the second copy of "wood.png" "wood.png.001", and game materials have no extension at all.
    const std::string stem = utf8(fs::path(written).replace_extension());
    if (fs::path found = has_image_extension(stem) ? find(stem, folder) : fs::path(); !found.empty())
        return found;
    for (const std::string& base : {stem, std::string(written)})
        for (const ImageFormat& format : image_formats())
            for (const std::string_view extension : format.extensions)
                if (fs::path found = find(std::string(base).append(extension), folder); has_image_extension(found))
                    return found;
    return as_named;
}

} // namespace tbn
