// Prints how many GPU vertices a model needs under each preset, and what is wrong with it.

#include <meshproc/diagnose/diagnose.hpp>
#include <meshproc/error.hpp>
#include <meshproc/io/load.hpp>
#include <meshproc/io/textures.hpp>

#include <iostream>

int main(int count, char** arguments) try {
    if (count != 2)
        throw tbn::Error("", "Usage: count_vertices MODEL");
    const auto model = std::make_shared<const tbn::Model>(tbn::load_model(arguments[1]));
    const tbn::Textures maps = tbn::load_normal_maps(*model).textures;
    tbn::Analyzer analyzer(model);
    for (const tbn::Preset preset : tbn::computed_presets) {
        const tbn::Recipe recipe = tbn::resolve({.tangents = preset}, *model, maps);
        std::cout << tbn::name_of(preset) << ": " << analyzer.vertices(recipe)->values.size() << " vertices\n";
    }
    for (const tbn::Finding& finding : tbn::diagnose(analyzer, tbn::resolve({}, *model, maps), maps).findings)
        std::cout << finding.id << '\n';
} catch (const tbn::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
