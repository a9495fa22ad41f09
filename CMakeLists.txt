cmake_minimum_required(VERSION 3.25)
project(tbnscope VERSION 0.2.0 DESCRIPTION "Viewer and debugger for tangent frames" LANGUAGES C CXX)

option(TBNSCOPE_PROGRAM "Build the program. Off, only the meshproc library is built, which needs no GL" ON)
option(TBNSCOPE_TESTS "Build the tests, the benchmark and the sample maker" OFF)
option(TBNSCOPE_WERROR "Treat compiler warnings as errors" OFF)
set(TBNSCOPE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Fused multiply-adds would make results depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wconversion>")
if(TBNSCOPE_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()
if(TBNSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${TBNSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TBNSCOPE_SANITIZE})
endif()

# Each platform folder has a subfolder for each system.
if(WIN32)
  set(other_system "/platform/linux/")
  add_link_options(-Wl,--stack,8388608) # As on Linux, for deeply nested files.
  find_package(Threads REQUIRED) # The static libraries name these two without finding them.
  find_package(ZLIB REQUIRED)
else()
  set(other_system "/platform/windows/")
endif()

include(GNUInstallDirs)
include(cmake/embed.cmake)
find_package(PkgConfig REQUIRED)
find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

# Parsing these again for each file would be much of the build.
set(common_headers <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional> <set> <span> <thread>
                   <fmt/format.h> <glm/glm.hpp>)

add_subdirectory(meshproc)
if(TBNSCOPE_PROGRAM)
  add_subdirectory(renderer)
  add_subdirectory(app)
endif()
if(WIN32)
  add_subdirectory(packaging/windows)
else()
  add_subdirectory(packaging)
endif()

if(TBNSCOPE_TESTS AND TBNSCOPE_PROGRAM)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TBNSCOPE_TESTS AND TBNSCOPE_PROGRAM AND NOT WIN32)
  add_subdirectory(assets)
  add_subdirectory(tests/peers)
  add_test(NAME manual COMMAND sh -c "$<TARGET_FILE:write_manual> markdown | diff - docs/commands.md"
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
