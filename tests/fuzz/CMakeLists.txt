# One libFuzzer program for each NAME_fuzz.cpp. scripts/fuzz.sh builds and runs them.
file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_library(${name}_entry OBJECT ${source})
  target_link_libraries(${name}_entry PUBLIC meshproc_io)
  # Other builds compile the entry points too, so that they cannot fall behind.
  if(TBNSCOPE_SANITIZE MATCHES fuzzer)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE ${name}_entry)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()
