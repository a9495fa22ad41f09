#include "meshproc/io/load.hpp"

#include "meshproc/io/find_file.hpp"
#include "meshproc/io/read/raw_model.hpp"
#include "meshproc/text.hpp"

namespace tbn {
namespace {
namespace fs = std::filesystem;

/// Formats that announce themselves are known by that, and the others by their extension.
RawModel read_any(const fs::path& path, const LoadOptions& options, const Task& task) {
    const TextFile file(path);
    const Array<char> bytes = file.read(0, std::size_t{64} << 10);
    const std::string_view head = trim(unpadded(bytes));
    const std::string extension = extension_of(path);
    if (head.empty() && file.size() == unpadded(bytes).size())
        throw Error(file.name(), "the file is empty", export_again);
    if (head.empty() && bytes[0] == '\0')
        throw Error(file.name(), "the file starts with nothing but zeros, as after a failed save", export_again);
    if (head.starts_with("version https://git-lfs"))
        throw Error(file.name(), "this is a Git LFS pointer, not the model", "Fetch the model with git lfs pull");
    if (head.starts_with("*3DSMAX_ASCIIEXPORT"))
        return read_ase(TextFile(path, options.encoding), task);
    if (extension == ".ase")
        throw Error(file.where(0), "it does not start with *3DSMAX_ASCIIEXPORT, so it is no 3ds Max ASCII scene",
                    "Aseprite sprites and Adobe swatches share the extension; export the model as ASE, OBJ or glTF");
    if (extension == ".obj")
        return read_obj(TextFile(path, options.encoding), path, options, task);
    if (head.starts_with("glTF") || extension == ".gltf" || extension == ".glb")
        return read_gltf(file, path, *options.finder, task);
    if (extension == ".json" || head.find("START_MESH_JSON") != std::string_view::npos)
        return read_blender_json(TextFile(path, options.encoding), task);
    throw Error(file.name(), "this is not a format that can be read",
                "Export the model as glTF (.glb or .gltf), .obj, .ase or blender-mesh .json");
}

} // namespace

Model load_model(const fs::path& path, const LoadOptions& given, const Task& task) {
    try {
        const auto start = std::chrono::file_clock::now();
        LoadOptions options = given;
        if (!options.finder)
            options.finder = std::make_shared<FileFinder>();
        RawModel raw = read_any(path, options, task);
        raw.model.read_at = start;
        if (options.up != UpAxis::automatic)
            raw.z_up = options.up == UpAxis::z;
        return finish(std::move(raw), path, *options.finder, without_progress(task));
    } catch (const std::bad_alloc&) {
        throw OutOfMemory(printable(path.string()), "there is not enough memory to read it",
                          "Close other programs, or export a part of the model");
    }
}

FileKind kind_of_file(const fs::path& path) {
    const std::string extension = extension_of(path);
    const auto is_among = [&](std::string_view list) {
        return !extension.empty() && list.find(extension + ' ') != std::string_view::npos;
    };
    if (is_among(".fbx .dae .3ds .stl .ply .usd .usda .usdc .usdz .abc .lwo .x3d .wrl .3mf .md2 .md3 .md5mesh .smd "
                 ".iqm .vrm .x .off .dxf .drc .pmx .b3dm .mesh .step .stp .iges .igs .mdl .nif .psk .ms3d .b3d "))
        return FileKind::unreadable_model;
    if (is_among(".blend .max .ma .mb .c4d .ztl .zpr .lxo .hip .skp .3dm "))
        return FileKind::project;
    try {
        // Asset folders hold much JSON that is no mesh, and sprites and swatches that end in .ase.
        if (extension == ".json")
            return holds_blender_mesh(TextFile(path)) ? FileKind::model : FileKind::other;
        if (extension == ".ase") {
            const Array<char> head = TextFile(path).read(0, 8);
            if (unpadded(head).starts_with("ASEF") || number_at<std::uint16_t>(unpadded(head), 4) == 0xA5E0)
                return FileKind::other;
        }
    } catch (const Error&) { // Loading it will say what is wrong.
    }
    return has_model_extension(path) ? FileKind::model : FileKind::other;
}

bool has_model_extension(const fs::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".ase" || extension == ".obj" || extension == ".json" || extension == ".gltf" ||
           extension == ".glb";
}

} // namespace tbn
