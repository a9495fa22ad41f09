find_package(GTest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC meshproc_core GTest::gmock GTest::gtest fmt::fmt TBB::tbb
                                          nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PRIVATE TBNSCOPE_SOURCE_DIR="$<$<BOOL:${WIN32}>:Z:>${PROJECT_SOURCE_DIR}") # As Wine sees it.

# One program for each folder. Tests are not optimised, which keeps the build short.
function(add_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE ${ARGN} test_support GTest::gtest_main)
  target_compile_options(test_${folder} PRIVATE -O0)
  add_test(NAME ${folder} COMMAND test_${folder} --gtest_brief=1)
endfunction()

add_suite(meshproc meshproc_core)
add_suite(io meshproc_io)
add_suite(diagnose meshproc_io)
add_suite(cli app)
if(WIN32) # scripts/check-windows.sh compares the pictures and works the window.
  return()
endif()

add_subdirectory(fuzz)
add_suite(render app)
add_suite(ui app)
target_link_libraries(saved_view_fuzz_entry PUBLIC app)
add_test(NAME window COMMAND xvfb-run --auto-servernum --server-args "-noreset -screen 0 1280x720x24"
                             ${CMAKE_CURRENT_SOURCE_DIR}/window/smoke.sh $<TARGET_FILE:tbnscope>)

add_executable(score_verdicts verdicts/score.cpp)
target_link_libraries(score_verdicts PRIVATE meshproc_io fmt::fmt)
