// What the controller needs of its board. On a real one, your vendor's start-up code and a UART do this.
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stdint.h>

void board_print(const char *text);

// Prints a line `label: value`, in base 10, or in base 16 with all 16 digits.
void board_print_decimal(const char *label, uint32_t value);
void board_print_hex(const char *label, uint64_t value);

_Noreturn void board_exit(bool is_success);

// The clock, and the instructions since an earlier reading of it, under QEMU's `-icount shift=7`.
uint32_t board_ticks(void);
uint32_t board_instructions_since(uint32_t ticks);

// The most bytes of stack that have been used.
uint32_t board_peak_stack(void);

#endif
