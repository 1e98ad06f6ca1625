# An arm controller for a Cortex-M4F, with no allocator and no libc. It runs on QEMU's mps2-an386:
#
#   rustup target add thumbv7em-none-eabihf
#   cmake -S . -B build --toolchain cortex-m4f.cmake && cmake --build build
#   qemu-system-arm -M mps2-an386 -nographic -semihosting -icount shift=7 -kernel build/arm
cmake_minimum_required(VERSION 3.21)
project(arm LANGUAGES C ASM)

set(INSTEP_FIRMWARE ON)
set(INSTEP_TARGET thumbv7em-none-eabihf)
set(INSTEP_MAX_LINKS 8)
set(INSTEP_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "A clone of Instep")
add_subdirectory("${INSTEP_DIR}/crates/c" instep)

# The last file is optional. It has smaller and quicker routines to copy memory than Rust's own.
add_executable(arm main.c board.c "${INSTEP_DIR}/crates/firmware/src/memory.s")
target_link_libraries(arm PRIVATE instep::instep)
target_compile_options(arm PRIVATE -Os -ffreestanding -ffunction-sections -fdata-sections)
target_link_options(arm PRIVATE -nostdlib "-T${CMAKE_CURRENT_SOURCE_DIR}/mps2.ld" LINKER:--gc-sections,--nmagic,-z,noexecstack)
