find_package(simdjson REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(tinyexr REQUIRED)
find_library(DRACO draco REQUIRED) # The pkg-config file of Debian 13 names folders that do not exist.
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libdeflate libtiff-4 libwebp)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
pkg_check_modules(tinyobjloader REQUIRED IMPORTED_TARGET tinyobjloader)

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS *.cpp)
add_library(meshproc_io STATIC ${io_sources})
target_link_libraries(meshproc_io
  PUBLIC meshproc_core
  PRIVATE FastFloat::fast_float fmt::fmt ICU::uc nlohmann_json::nlohmann_json simdjson::simdjson TinyGLTF::TinyGLTF
          meshoptimizer::meshoptimizer tinyexr::tinyexr PkgConfig::codecs ${DRACO}
          PkgConfig::spng PkgConfig::stb PkgConfig::tinyobjloader)
