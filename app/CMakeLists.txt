find_package(CLI11 REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(IMGUI_BACKENDS imgui_impl_glfw.h HINTS ${imgui_INCLUDE_DIRS} PATH_SUFFIXES backends imgui/backends REQUIRED)
find_path(INTER_FONTS Inter-Regular.otf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES opentype/inter inter rsms-inter-fonts REQUIRED)

# A library and a tiny main, so that tests drive the real thing.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|${other_system}")
add_library(app STATIC ${sources})
target_compile_definitions(app PUBLIC TBNSCOPE_VERSION="${PROJECT_VERSION}" PRIVATE GLFW_INCLUDE_NONE)
target_include_directories(app SYSTEM PRIVATE ${IMGUI_BACKENDS})
target_link_libraries(app
  PUBLIC renderer meshproc_io PkgConfig::imgui
  PRIVATE CLI11::CLI11 Threads::Threads fmt::fmt glad glfw nlohmann_json::nlohmann_json
          PkgConfig::stb PkgConfig::xxhash)
if(NOT WIN32)
  find_package(Fontconfig REQUIRED)
  target_link_libraries(app PRIVATE Fontconfig::Fontconfig)
endif()
target_precompile_headers(app PRIVATE ${common_headers})
# Most of this folder waits for people, so a quick build matters more there than quick code.
set(hot_sources document/document.cpp picture/canvas.cpp picture/legends.cpp picture/selection.cpp)
list(TRANSFORM hot_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(REMOVE_ITEM sources ${hot_sources})
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

file(GLOB assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/samples/* ${PROJECT_SOURCE_DIR}/assets/textures/*)
embed_files(app asset_bytes ${assets} ${INTER_FONTS}/Inter-Regular.otf ${INTER_FONTS}/Inter-SemiBold.otf)

add_executable(tbnscope main.cpp)
target_link_libraries(tbnscope PRIVATE app)
