#include "meshproc/io/load.hpp"

#include "meshproc/io/draft.hpp"
#include "meshproc/io/text.hpp"

namespace tbn {
namespace {
namespace fs = std::filesystem;

/// Formats that announce themselves are known by that, and the others by their extension.
Draft read_any(const fs::path& path, const Task& task) {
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
        return read_ase(file, task);
    if (extension == ".ase")
        throw Error(file.where(0), "it does not start with *3DSMAX_ASCIIEXPORT, so it is no 3ds Max ASCII scene",
                    "Aseprite sprites and Adobe swatches share the extension; export the model as ASE, OBJ or glTF");
    if (extension == ".obj")
        return read_obj(file, path, task);
    if (head.starts_with("glTF") || extension == ".gltf" || extension == ".glb")
        return read_gltf(file, path, task);
    if (extension == ".json" || head.find("START_MESH_JSON") != std::string_view::npos)
        return read_blender_json(file, task);
    throw Error(file.name(), "this is not a format that can be read",
                "Export the model as glTF (.glb or .gltf), .obj, .ase or blender-mesh .json");
}

} // namespace

Model load_model(const fs::path& path, UpAxis up, const Task& task) {
    try {
        const auto start = std::chrono::file_clock::now();
        Draft draft = read_any(path, task);
        draft.model.read_at = start;
        if (up != UpAxis::automatic)
            draft.z_up = up == UpAxis::z;
        return finish(std::move(draft), path, without_progress(task));
    } catch (const std::bad_alloc&) {
        throw Error(printable(path.string()), "there is not enough memory to read it",
                    "Close other programs, or export a part of the model");
    }
}

bool has_model_extension(const fs::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".ase" || extension == ".obj" || extension == ".json" || extension == ".gltf" ||
           extension == ".glb";
}

} // namespace tbn
