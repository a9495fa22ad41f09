pkg_check_modules(tinyobjloader REQUIRED IMPORTED_TARGET tinyobjloader)
add_executable(bench_library bench_library.cpp)
target_link_libraries(bench_library PRIVATE meshproc_io fmt::fmt nlohmann_json::nlohmann_json TBB::tbb PkgConfig::tinyobjloader)
