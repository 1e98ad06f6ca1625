# Copy this folder, and point INSTEP_DIR at your clone of Instep. It needs Cargo.
#
#   cmake -S . -B build -DINSTEP_DIR=path/to/instep && cmake --build build && build/bounce
cmake_minimum_required(VERSION 3.21)
project(bounce LANGUAGES C)

set(INSTEP_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "A clone of Instep")
add_subdirectory("${INSTEP_DIR}/crates/c" instep)

add_executable(bounce main.c)
target_link_libraries(bounce PRIVATE instep::instep)
