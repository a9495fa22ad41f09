file(GLOB sources CONFIGURE_DEPENDS maker/*.cpp)
add_executable(make_samples ${sources})
target_link_libraries(make_samples PRIVATE app fmt::fmt)
target_compile_options(make_samples PRIVATE -O0)
