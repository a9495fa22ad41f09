file(GLOB io_sources CONFIGURE_DEPENDS *.cpp)
add_library(meshproc_io STATIC ${io_sources})
target_link_libraries(meshproc_io PUBLIC meshproc_core PRIVATE fmt::fmt TBB::tbb)
