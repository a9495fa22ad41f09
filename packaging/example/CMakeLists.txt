cmake_minimum_required(VERSION 3.25)
project(count_vertices LANGUAGES C CXX)

find_package(meshproc 0.1 REQUIRED)
add_executable(count_vertices count_vertices.cpp)
target_link_libraries(count_vertices PRIVATE meshproc::meshproc)
