// Writes everything in assets/samples and assets/textures. Usage: make_samples ASSETS_FOLDER

#include "app/document/converted_maps.hpp"
#include "app/document/outputs.hpp"
#include "assets/maker/maker.hpp"
#include "meshproc/io/image_file.hpp"

#include <iostream>

int main(int count, char** arguments) {
    using namespace tbn;
    using namespace tbn::maker;
    if (count != 2) {
        std::cerr << "Usage: make_samples ASSETS_FOLDER\n";
        return 2;
    }
    const std::filesystem::path folder = arguments[1];
    const auto write = [&](const char* name, const std::string& bytes) {
        write_file(folder / name, bytes, {.existing = true});
    };
    write("textures/arrows.png", encode_png(arrows_texture()));
    write("textures/icon.png", encode_png(icon()));
    write("textures/checker.png", encode_png(checker_texture()));
    write("textures/lines.png", encode_png(lines_map()));
    write("textures/domes.png", encode_png(domes_map()));
    write("samples/teapot.ase", teapot_ase());
    write("samples/mirrored_patch.obj", mirrored_patch_obj(false));
    write("samples/quartered_patch.obj", mirrored_patch_obj(true));
    write("samples/tentacle.json", tentacle_json());
    write("samples/crate.obj", crate_obj("crate"));
    write("samples/supply_crate.obj", crate_obj("supply_crate"));
    write("samples/supply_crate.mtl", "newmtl supply_crate\nKd 1 1 1\nmap_Kd supply_paint.png\nmap_Pr "
                                      "supply_finish.png\nmap_Pm supply_steel.png\nnorm crate_normal.png\n");
    const std::array<Image, 3> maps = supply_crate_maps();
    write("samples/supply_paint.png", encode_png(maps[0]));
    write("samples/supply_finish.png", encode_png(maps[1]));
    write("samples/supply_steel.png", encode_png(maps[2]));
    write("samples/crate.mtl", "newmtl crate\nKd 0.8 0.6 0.38\nnorm crate_normal.png\n");

    // The crate's map is baked green down, which is its deliberate fault.
    const std::filesystem::path true_normals = folder / "crate_object.png";
    write("crate_object.png", encode_png(crate_object_space_map()));
    Model crate = load_model(folder / "samples/crate.obj");
    crate.materials[0].normal_map.reset();
    crate.images.clear();
    Document document(std::make_shared<const Model>(std::move(crate)));
    const Settings bake{.a = {.tangents = Preset::mikktspace, .normal_map = true_normals, .green = Green::down},
                        .object_space = true};
    write_converted_maps(document, bake, {folder / "samples/crate_normal.png", true}, {});
    std::filesystem::remove(true_normals);
}
