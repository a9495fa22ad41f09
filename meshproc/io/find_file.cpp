#include "meshproc/io/find_file.hpp"

#include "meshproc/io/image_file.hpp"
#include "meshproc/io/text.hpp"

#include <algorithm>
#include <climits>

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

const FileFinder::Listing& FileFinder::list(const fs::path& folder) {
    const auto [entry, is_new] = listings_.try_emplace(folder.string());
    std::error_code failed;
    if (is_new)
        for (fs::directory_iterator file(folder / ".", failed), end; !failed && file != end; file.increment(failed))
            entry->second.emplace(fold_name(file->path().filename().string()), file->path().filename().string());
    return entry->second;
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
    const auto [entry, is_new] = search_folders_.try_emplace(folder.string(), 1, folder);
    if (is_new)
        for (const char* usual : {"textures", "texture", "tex", "maps", "images", "../textures"})
            if (fs::path found = descend(folder, names_in(usual)); !found.empty())
                entry->second.push_back(std::move(found));
    return entry->second;
}

fs::path FileFinder::find(std::string_view written, const fs::path& folder) {
    if (written.size() > PATH_MAX || written.find('\0') != std::string_view::npos)
        return {};
    const bool remote = written.find_first_not_of("/\\") >= 2 || written.find("://") != std::string_view::npos;
    if (!remote && is_file(folder / written))
        return folder / written;
    const std::vector<std::string> names = names_in(written);
    for (const fs::path& start : search_folders(folder))
        for (std::size_t skipped = 0; skipped < names.size(); ++skipped)
            if (fs::path found = descend(start, std::span(names).subspan(skipped)); is_file(found))
                return found;
    return {};
}

fs::path FileFinder::find_image(std::string_view written, const fs::path& folder) {
    fs::path as_named = find(written, folder);
    if (has_image_extension(as_named))
        return as_named;
    // Blender calls the second copy of "wood.png" "wood.png.001", and game materials have no extension at all.
    const std::string stem = fs::path(written).replace_extension().string();
    if (fs::path found = has_image_extension(stem) ? find(stem, folder) : fs::path(); !found.empty())
        return found;
    for (const std::string& base : {stem, std::string(written)})
        for (const std::string_view extension : image_extensions)
            if (fs::path found = find(std::string(base).append(extension), folder); !found.empty())
                return found;
    return as_named;
}

} // namespace tbn
