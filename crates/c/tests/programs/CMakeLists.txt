# The programs that `cargo xtask c` runs, from the top of the repository.
cmake_minimum_required(VERSION 3.21)
project(instep_tests LANGUAGES C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
add_subdirectory(../.. instep)

# Every function that returns a status, so that a new one is misused too.
set(header "${CMAKE_CURRENT_SOURCE_DIR}/../../include/instep.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(READ "${header}" text)
string(REGEX MATCHALL "\nInstepStatus instep_[a-z0-9_]+" functions "${text}")
list(TRANSFORM functions REPLACE "\nInstepStatus (.*)" "FUNCTION(\\1)\n")
string(JOIN "" functions ${functions})
file(CONFIGURE OUTPUT functions.inc CONTENT "${functions}")

find_package(Threads REQUIRED)
foreach(source scene.c numbers.c world.c refusals.c robots.c scene.cpp misuse.cpp)
    string(REPLACE "." "_" program ${source})
    add_executable(${program} ${source})
    target_include_directories(${program} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
    target_link_libraries(${program} PRIVATE instep::instep Threads::Threads m)
    target_compile_options(${program} PRIVATE -fsanitize=address)
    target_link_options(${program} PRIVATE -fsanitize=address)
endforeach()
