// The timings that the command line cannot give, as a JSON object of milliseconds. Usage: bench_library MODEL.obj

#include "meshproc/analyzer.hpp"
#include "meshproc/io/load.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <tbb/global_control.h>
#include <tiny_obj_loader.h>

int main(int count, char** arguments) {
    using namespace tbn;
    if (count != 2)
        return 2;
    Timings timings;
    const auto time = [&](const char* name, const std::function<void()>& work) {
        const StageTimer timer(timings, name);
        work();
    };
    Analyzer analyzer(std::make_shared<const Model>(load_model(arguments[1])));
    Pipeline pipeline{.tangents = Preset::mikktspace};
    time("first", [&] { analyzer.vertices(resolve(pipeline, *analyzer.model(), {})); });
    pipeline.split_mirror = false;
    time("flip", [&] { analyzer.vertices(resolve(pipeline, *analyzer.model(), {})); });

    tinyobj::ObjReader reader;
    tinyobj::ObjReaderConfig config;
    config.triangulate = config.vertex_color = false;
    time("tinyobjloader", [&] { reader.ParseFromFile(arguments[1], config); });
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    time("load_on_one_thread", [&] { load_model(arguments[1]); });
    fmt::print("{}\n", nlohmann::json(timings).dump());
    return reader.Valid() ? 0 : 1;
}
