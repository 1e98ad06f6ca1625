//! Linux without a C library, natively or in QEMU's user mode.

use core::arch::{asm, naked_asm};

/// The numbers of the system calls `write` and `exit`.
const WRITE_AND_EXIT: (usize, usize) =
    if cfg!(any(target_arch = "aarch64", target_arch = "riscv32")) { (64, 93) } else { (4, 1) };

/// Sets up the stack frame that each calling convention expects.
#[unsafe(naked)]
#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    cfg_select! {
        target_arch = "x86" => naked_asm!("and esp, -16", "call {}", sym start),
        target_arch = "aarch64" => naked_asm!("bl {}", sym start),
        target_arch = "riscv32" => naked_asm!("call {}", sym start),
        target_arch = "powerpc" => naked_asm!("stwu 1, -16(1)", "bl {}", sym start),
        target_arch = "s390x" => naked_asm!("aghi %r15, -160", "brasl %r14, {}", sym start),
    }
}

extern "C" fn start() -> ! {
    crate::main()
}

/// # Safety
/// The arguments must be valid for the call.
unsafe fn system_call(number: usize, [a, b, c]: [usize; 3]) -> usize {
    let result;
    // SAFETY: these are the kernel's conventions, and the caller vouches for the arguments.
    unsafe {
        cfg_select! {
            target_arch = "x86" => {
                asm!("int 0x80", inout("eax") number => result, in("ebx") a, in("ecx") b, in("edx") c);
            }
            target_arch = "aarch64" => {
                asm!("svc 0", in("x8") number, inout("x0") a => result, in("x1") b, in("x2") c);
            }
            target_arch = "riscv32" => {
                asm!("ecall", in("a7") number, inout("a0") a => result, in("a1") b, in("a2") c);
            }
            target_arch = "powerpc" => {
                asm!("sc", in("r0") number, inout("r3") a => result, in("r4") b, in("r5") c, clobber_abi("C"));
            }
            target_arch = "s390x" => {
                asm!("svc 0", in("r1") number, inout("r2") a => result, in("r3") b, in("r4") c);
            }
        }
    }
    result
}

pub fn write(bytes: &[u8]) -> bool {
    // SAFETY: the kernel reads no more than the slice.
    unsafe {
        system_call(WRITE_AND_EXIT.0, [1, bytes.as_ptr() as usize, bytes.len()]) == bytes.len()
    }
}

pub fn exit(status: i32) -> ! {
    loop {
        // SAFETY: `exit` takes no pointer.
        unsafe { system_call(WRITE_AND_EXIT.1, [status as usize, 0, 0]) };
    }
}
