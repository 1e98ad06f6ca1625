@ Copying and clearing memory on a Cortex-M4, in place of the routines that Rust supplies.
@
@ A step copies over a thousand vectors and poses, all aligned and short. Rust's routines are made for long
@ copies at any alignment: they take three times the instructions over these, and 2.5 KB more flash.
@
@ As the Arm run-time ABI has it, r0 is the destination, and no routine returns a value.

    .syntax unified
    .section .text.memory, "ax", %progbits
    .macro entry names:vararg
    .irp name, \names
    .global \name
    .type \name, %function
    .thumb_func
\name:
    .endr
    .endm

    @ r1 is the source, and r2 the count of bytes.
    entry __aeabi_memmove, __aeabi_memmove4, __aeabi_memmove8
    subs r3, r0, r1
    cmp r3, r2
    bhs 2f
    @ The destination starts within the source, so go backward. Single words may be unaligned.
0:  subs r2, #4
    itt hs
    ldrhs r3, [r1, r2]
    strhs r3, [r0, r2]
    bhs 0b
    adds r2, #4
1:  subs r2, #1
    itt hs
    ldrbhs r3, [r1, r2]
    strbhs r3, [r0, r2]
    bhs 1b
    bx lr

    entry __aeabi_memcpy
2:  orr r3, r0, r1
    lsls r3, r3, #30
    bne 6f
    entry __aeabi_memcpy4, __aeabi_memcpy8
    push {r4, r5}
    subs r2, #16
    blo 4f
3:  ldm r1!, {r3, r4, r5, r12}
    stm r0!, {r3, r4, r5, r12}
    subs r2, #16
    bhs 3b
    @ The low four bits of r2 are still those of the count.
4:  lsls r3, r2, #29
    itt cs
    ldmcs r1!, {r4, r5}
    stmcs r0!, {r4, r5}
    pop {r4, r5}
    ands r2, r2, #7
    bne 6f
    bx lr
5:  ldrb r3, [r1], #1
    strb r3, [r0], #1
6:  subs r2, #1
    bhs 5b
    bx lr

    @ r1 is the count of bytes.
    entry __aeabi_memclr4, __aeabi_memclr8
    movs r2, #0
    b 8f
7:  strd r2, r2, [r0], #8
8:  subs r1, #8
    bhs 7b
    adds r1, #8
9:  subs r1, #1
    it hs
    strbhs r2, [r0, r1]
    bhs 9b
    bx lr

    @ What a C compiler calls. It returns the destination.
    .section .text.memcpy, "ax", %progbits
    entry memcpy
    push {r0, lr}
    bl __aeabi_memcpy
    pop {r0, pc}
