find_package(embree REQUIRED)
find_package(FastFloat REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS io/*.cpp)
list(REMOVE_ITEM core_sources ${io_sources})
list(FILTER core_sources EXCLUDE REGEX ${other_system})
add_library(meshproc_core STATIC ${core_sources})
target_include_directories(meshproc_core PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_options(meshproc_core PRIVATE $<$<CONFIG:Release>:-O3> -fno-trapping-math)
target_compile_features(meshproc_core PUBLIC cxx_std_20)
target_link_libraries(meshproc_core PUBLIC glm::glm PRIVATE embree FastFloat::fast_float fmt::fmt ICU::uc TBB::tbb)

if(WIN32) # See platform/windows/path_encoding.cpp.
  target_link_options(meshproc_core PUBLIC LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
endif()

add_subdirectory(io)
