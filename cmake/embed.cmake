# embed_files(TARGET FUNCTION FILE...) links the files into the target, and defines
#     std::string_view tbn::FUNCTION(std::string_view file_name);
# which returns one's bytes, or nothing for another name.
function(embed_files target function)
  if(WIN32)
    set(enter ".section .rdata")
    set(leave ".text")
  else()
    set(enter ".pushsection .rodata")
    set(leave ".popsection")
    set(hidden "__attribute__((visibility(\"hidden\")))")
  endif()
  set(assembly "")
  set(lookup "")
  foreach(file IN LISTS ARGN)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER "${function}_${name}" symbol)
    string(APPEND assembly
      "asm(R\"(${enter}\n${symbol}: .incbin \"${file}\"\n${symbol}_end:\n${leave})\");\n"
      "extern \"C\" ${hidden} const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND lookup "    if (name == \"${name}\") return {${symbol}, ${symbol}_end};\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
    "#include <string_view>\n${assembly}namespace tbn {\nstd::string_view ${function}(std::string_view name) {\n${lookup}    return {};\n}\n}\n")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE ${source})
endfunction()
