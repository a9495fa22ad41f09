find_package(embree REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS *.cpp diagnose/*.cpp)
add_library(meshproc_core STATIC ${core_sources})
target_include_directories(meshproc_core PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_options(meshproc_core PRIVATE $<$<CONFIG:Release>:-O3> -fno-trapping-math)
target_compile_features(meshproc_core PUBLIC cxx_std_20)
target_link_libraries(meshproc_core PUBLIC glm::glm PRIVATE fmt::fmt TBB::tbb embree)

add_subdirectory(io)
