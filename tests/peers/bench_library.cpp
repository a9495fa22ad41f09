// Times tinyobjloader alone, and prints the milliseconds as a JSON object. Usage: bench_library MODEL.obj

#include "meshproc/analyzer.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

int main(int count, char** arguments) {
    if (count != 2)
        return 2;
    tinyobj::ObjReader reader;
    tinyobj::ObjReaderConfig config;
    config.triangulate = config.vertex_color = false;
    tbn::Timings timings;
    {
        const tbn::StageTimer timer(timings, "read");
        reader.ParseFromFile(arguments[1], config);
    }
    fmt::print("{{\"tinyobjloader\": {}}}\n", timings["read"]);
    return reader.Valid() ? 0 : 1;
}
