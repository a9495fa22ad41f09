# The dependencies whose own build does not cross-compile with CMake. SOURCES holds Debian's source packages.
cmake_minimum_required(VERSION 3.25)
project(plain_libraries C CXX ASM)

# library(PACKAGE NAME SOURCES pattern... HEADERS pattern... [INTO folder] [DEFINES ...] [NEEDS package...])
# builds libNAME.a, and installs it with PACKAGE.pc.
function(library package name)
  cmake_parse_arguments(its "" INTO "SOURCES;HEADERS;DEFINES;NEEDS" ${ARGN})
  file(GLOB sources ${its_SOURCES})
  file(GLOB headers ${its_HEADERS})
  add_library(${name} STATIC ${sources})
  target_compile_definitions(${name} PRIVATE ${its_DEFINES})
  install(TARGETS ${name})
  install(FILES ${headers} DESTINATION include/${its_INTO})
  set(prefix ${CMAKE_INSTALL_PREFIX})
  file(WRITE ${prefix}/lib/pkgconfig/${package}.pc "Name: ${package}\nDescription: ${package}\nVersion: 0\n"
       "Requires: ${its_NEEDS}\nLibs: -L${prefix}/lib -l${name}\nCflags: -I${prefix}/include/${its_INTO}\n")
endfunction()

set(generated ${CMAKE_CURRENT_BINARY_DIR})
include_directories(${SOURCES}/zlib ${SOURCES}/libstb ${SOURCES}/imgui ${SOURCES}/glfw3/include ${SOURCES}/libdeflate
                    ${SOURCES}/icu/source/common)

library(zlib z SOURCES ${SOURCES}/zlib/*.c HEADERS ${SOURCES}/zlib/z*.h)
library(spng spng SOURCES ${SOURCES}/libspng/spng/spng.c HEADERS ${SOURCES}/libspng/spng/spng.h DEFINES SPNG_STATIC NEEDS zlib)
library(libdeflate deflate SOURCES ${SOURCES}/libdeflate/lib/*.c ${SOURCES}/libdeflate/lib/x86/*.c
        HEADERS ${SOURCES}/libdeflate/libdeflate.h)
library(libxxhash xxhash SOURCES ${SOURCES}/xxhash/xxhash.c HEADERS ${SOURCES}/xxhash/xxhash.h)

file(WRITE ${generated}/stb.c "#include <stb_image.h>\n#include <stb_image_write.h>\n#include <stb_rect_pack.h>\n#include <stb_truetype.h>\n")
library(stb stb SOURCES ${generated}/stb.c HEADERS ${SOURCES}/libstb/stb_*.h INTO stb
        DEFINES STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION STB_RECT_PACK_IMPLEMENTATION STB_TRUETYPE_IMPLEMENTATION)

set(imgui ${SOURCES}/imgui)
library(imgui imgui SOURCES ${imgui}/*.cpp ${imgui}/misc/cpp/*.cpp ${imgui}/backends/imgui_impl_glfw.cpp ${imgui}/backends/imgui_impl_opengl3.cpp
        HEADERS ${imgui}/*.h ${imgui}/misc/cpp/*.h ${imgui}/backends/*.h INTO imgui NEEDS stb
        DEFINES IMGUI_DISABLE_STB_RECT_PACK_IMPLEMENTATION IMGUI_DISABLE_STB_TRUETYPE_IMPLEMENTATION GLFW_INCLUDE_NONE
                "IMGUI_STB_RECT_PACK_FILENAME=<stb_rect_pack.h>" "IMGUI_STB_TRUETYPE_FILENAME=<stb_truetype.h>")

# Of ICU's data, only the code pages and the table that folds names are kept.
file(GLOB all_data ${SOURCES}/icu/source/data/in/icudt*l.dat)
get_filename_component(data_name ${all_data} NAME_WE)
string(REGEX REPLACE "l$" "_dat" symbol ${data_name})
execute_process(COMMAND icupkg --list ${all_data} COMMAND grep -vE "\\.cnv$|cnvalias|nfkc_cf" OUTPUT_FILE ${generated}/unused.txt)
execute_process(COMMAND icupkg --remove ${generated}/unused.txt ${all_data} ${generated}/${data_name}.dat COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${generated}/icu_data.s ".section .rdata\n.balign 16\n.globl ${symbol}\n${symbol}: .incbin \"${generated}/${data_name}.dat\"\n")
library(icu-uc icuuc SOURCES ${SOURCES}/icu/source/common/*.cpp ${generated}/icu_data.s
        HEADERS ${SOURCES}/icu/source/common/unicode/*.h INTO unicode
        DEFINES U_COMMON_IMPLEMENTATION UCONFIG_NO_BREAK_ITERATION=1 UCONFIG_NO_IDNA=1 UCONFIG_NO_SERVICE=1)
