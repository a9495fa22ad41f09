# Installation: the component Library is meshproc as a CMake package, and Program is all that users need.
include(CMakePackageConfigHelpers)

add_library(meshproc INTERFACE)
target_link_libraries(meshproc INTERFACE meshproc_io)
set_target_properties(meshproc_core PROPERTIES EXPORT_NAME core)
set_target_properties(meshproc_io PROPERTIES EXPORT_NAME io)
install(TARGETS meshproc meshproc_core meshproc_io EXPORT meshproc ARCHIVE COMPONENT Library)

# The headers at the top of these folders are public, and those in subfolders are private.
foreach(folder meshproc meshproc/io meshproc/diagnose)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.hpp)
  install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder} COMPONENT Library)
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/meshproc)
write_basic_package_version_file(meshprocConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT meshproc NAMESPACE meshproc:: FILE meshprocTargets.cmake DESTINATION ${package_folder} COMPONENT Library)
install(FILES meshprocConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/meshprocConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT Library)

if(NOT TBNSCOPE_PROGRAM)
  return()
endif()

add_executable(write_manual write_manual.cpp)
target_link_libraries(write_manual PRIVATE app fmt::fmt)
target_compile_options(write_manual PRIVATE -O0)
add_custom_command(OUTPUT tbnscope.1 COMMAND write_manual roff > tbnscope.1 DEPENDS write_manual)
add_custom_target(manual_page ALL DEPENDS tbnscope.1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Program)
set(root ${PROJECT_SOURCE_DIR})
install(TARGETS tbnscope)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tbnscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES tbnscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES tbnscope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ${root}/assets/textures/icon.png RENAME tbnscope.png
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/128x128/apps)
install(DIRECTORY ${root}/assets/samples DESTINATION ${CMAKE_INSTALL_DATADIR}/tbnscope)
install(FILES ${root}/README.md ${root}/CHANGELOG.md ${root}/NOTICES.md ${root}/LICENSE TYPE DOC)
install(DIRECTORY ${root}/docs TYPE DOC)
# These are compiled into the program, so their licences travel with it.
foreach(package fonts-inter libcli11-dev libfast-float-dev libfmt-dev libglm-dev libimgui-dev nlohmann-json3-dev python3-glad)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tbnscope authors")
set(CPACK_PACKAGE_DESCRIPTION "Shows a mesh's tangent frames, compares ways of computing them, and says why a\nnormal map looks wrong.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};tbnscope;Program;/")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1, libgl1-mesa-dri") # Opened at run time, so not found by the scan.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, xclip, wl-clipboard")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS fonts-noto-cjk)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
