# Debian's launcher is used because `python3 -m glad` fails under any other Python. Without --reproducible it would
# download the specifications.
find_program(GLAD glad REQUIRED)
set(glad_dir ${CMAKE_CURRENT_BINARY_DIR}/glad)
set(glad_extensions GL_EXT_texture_filter_anisotropic EGL_EXT_platform_base EGL_EXT_platform_device
                    EGL_EXT_device_base EGL_EXT_device_enumeration EGL_MESA_platform_surfaceless)
list(JOIN glad_extensions "," glad_extensions)
add_custom_command(
  OUTPUT ${glad_dir}/src/gl.c ${glad_dir}/src/egl.c
  COMMAND ${GLAD} --quiet --reproducible --api gl:core=3.3,egl=1.5 --extensions ${glad_extensions}
          --out-path ${glad_dir} c --loader
  COMMENT "Generating glad" VERBATIM)
add_library(glad STATIC ${glad_dir}/src/gl.c)
if(NOT WIN32)
  target_sources(glad PRIVATE ${glad_dir}/src/egl.c)
endif()
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
target_compile_definitions(glad PUBLIC EGL_NO_X11)
target_link_libraries(glad PRIVATE ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(renderer STATIC ${sources})
target_link_libraries(renderer PUBLIC meshproc_core PRIVATE glad fmt::fmt)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
embed_files(renderer shader_source ${shaders})
