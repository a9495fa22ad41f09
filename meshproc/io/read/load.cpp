#include "meshproc/io/load.hpp"

#include "meshproc/io/find_file.hpp"
#include "meshproc/io/formats.hpp"
#include "meshproc/io/image_formats.hpp"
#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/io/read/stand_in.hpp"
#include "meshproc/text.hpp"

namespace tbn {
namespace {
namespace fs = std::filesystem;

/// By the signature that it starts with, or else by its extension, or else by a signature further on.
const ModelFormat& format_of_file(const fs::path& path) {
    const TextFile file(path);
    const Array<char> bytes = file.read(0, std::size_t{64} << 10);
    const std::string_view head = trim(unpadded(bytes));
    if (head.empty() && file.size() == unpadded(bytes).size())
        throw Error(file.name(), "the file is empty", export_again);
    if (head.empty() && bytes[0] == '\0')
        throw Error(file.name(), "the file starts with nothing but zeros, as after a failed save", export_again);
    if (head.starts_with("version https://git-lfs"))
        throw Error(file.name(), "this is a Git LFS pointer, not the model", "Fetch the model with git lfs pull");
    const ModelFormat* by_extension = model_format_of(path);
    for (const ModelFormat& format : model_formats())
        if (const std::size_t at = format.signature.empty() ? head.npos : head.find(format.signature);
            at == 0 || (at != head.npos && by_extension == nullptr && format.is_model != nullptr))
            return format;
    if (by_extension == nullptr)
        throw Error(file.name(), "this is not a format that can be read",
                    "Export the model as " + readable_model_titles());
    return *by_extension;
}

} // namespace

Model load_model(const fs::path& path, const LoadOptions& given, const Task& task) {
    try {
        const auto start = std::chrono::file_clock::now();
        LoadOptions options = given;
        if (!options.finder)
            options.finder = std::make_shared<FileFinder>();
        const ModelFormat* format = has_image_extension(path) ? nullptr : &format_of_file(path);
        RawModel raw = format != nullptr ? format->read(path, options, task) : read_map_alone(path);
        if (format != nullptr) {
            raw.model.format = format->name;
            raw.model.traits = format->traits;
        }
        raw.model.read_at = start;
        if (options.up != UpAxis::automatic)
            raw.z_up = options.up == UpAxis::z;
        return finish(std::move(raw), path, options, without_progress(task));
    } catch (const std::bad_alloc&) {
        throw OutOfMemory(printable(utf8(path)), "there is not enough memory to read it",
                          "Close other programs, or export a part of the model");
    }
}

FileKind kind_of_file(const fs::path& path) {
    const std::string extension = extension_of(path);
    const auto is_among = [&](std::string_view list) {
        return !extension.empty() && list.find(extension + ' ') != std::string_view::npos;
    };
    if (is_among(".dae .3ds .stl .ply .usd .usda .usdc .usdz .abc .lwo .x3d .wrl .3mf .md2 .md3 .md5mesh .smd "
                 ".iqm .vrm .x .off .dxf .drc .pmx .b3dm .mesh .step .stp .iges .igs .mdl .nif .psk .ms3d .b3d "))
        return FileKind::unreadable_model;
    if (is_among(".blend .max .ma .mb .c4d .ztl .zpr .lxo .hip .skp .3dm "))
        return FileKind::project;
    const ModelFormat* format = model_format_of(path);
    try {
        return format != nullptr && (format->is_model == nullptr || format->is_model(path)) ? FileKind::model
                                                                                            : FileKind::other;
    } catch (const Error&) { // Loading it will say what is wrong.
        return FileKind::model;
    }
}

bool has_model_extension(const fs::path& path) {
    return model_format_of(path) != nullptr;
}

} // namespace tbn
