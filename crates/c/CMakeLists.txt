# Builds the C library with Cargo, and offers it as the target instep::instep.
#
#   add_subdirectory(path/to/instep/crates/c instep)
#   target_link_libraries(game PRIVATE instep::instep)
cmake_minimum_required(VERSION 3.21)
project(instep LANGUAGES C)

option(INSTEP_SHARED "Link the shared library, and not the static one" ${BUILD_SHARED_LIBS})
option(INSTEP_FIRMWARE "Leave out worlds and files, so that no allocator and no libc is needed" OFF)
set(INSTEP_TARGET "" CACHE STRING "Rust's name for the target, when cross-compiling")
set(INSTEP_MAX_LINKS 64 CACHE STRING "The most links of a robot")
set(INSTEP_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(INSTEP_PREBUILT "" CACHE PATH "A folder that has the library already, so that Cargo is not run")

if(INSTEP_SHARED)
    set(kind SHARED)
    set(crate_type cdylib)
else()
    set(kind STATIC)
    set(crate_type staticlib)
endif()

if(INSTEP_PREBUILT)
    set(folder "${INSTEP_PREBUILT}")
else()
    set(profile c)
    if(INSTEP_FIRMWARE)
        set(profile c-firmware)
        list(APPEND arguments --no-default-features)
    endif()
    if(INSTEP_TARGET)
        list(APPEND arguments --target "${INSTEP_TARGET}")
    endif()
    cmake_path(APPEND INSTEP_CARGO_DIR "${INSTEP_TARGET}" ${profile} OUTPUT_VARIABLE folder)
endif()

if(WIN32 AND INSTEP_SHARED)
    set(library "${folder}/instep_c.dll")
    set(import_library "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}instep_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
else()
    set(library "${folder}/${CMAKE_${kind}_LIBRARY_PREFIX}instep_c${CMAKE_${kind}_LIBRARY_SUFFIX}")
endif()

add_library(instep::instep ${kind} IMPORTED GLOBAL)
set_target_properties(instep::instep PROPERTIES
    IMPORTED_LOCATION "${library}"
    IMPORTED_IMPLIB "${import_library}"
    IMPORTED_NO_SONAME ON)
target_include_directories(instep::instep INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_compile_definitions(instep::instep INTERFACE INSTEP_MAX_LINKS=${INSTEP_MAX_LINKS})

# What Rust's standard library needs beside it.
if(NOT INSTEP_SHARED AND NOT INSTEP_FIRMWARE)
    find_package(Threads REQUIRED)
    target_link_libraries(instep::instep INTERFACE Threads::Threads ${CMAKE_DL_LIBS}
        "$<IF:$<PLATFORM_ID:Windows>,ntdll;userenv;ws2_32;dbghelp,m>")
endif()

if(NOT INSTEP_PREBUILT)
    find_program(CARGO cargo REQUIRED)
    # From this folder, so that Cargo reads its .cargo/config.toml.
    add_custom_target(instep_cargo
        COMMAND "${CMAKE_COMMAND}" -E env INSTEP_MAX_LINKS=${INSTEP_MAX_LINKS}
            "${CARGO}" rustc --locked --lib --crate-type ${crate_type} --profile ${profile}
            --target-dir "${INSTEP_CARGO_DIR}" ${arguments}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        BYPRODUCTS "${library}" ${import_library}
        USES_TERMINAL VERBATIM)
    add_dependencies(instep::instep instep_cargo)
endif()
