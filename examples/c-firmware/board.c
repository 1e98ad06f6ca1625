// Start-up, a timer and semihosting for the MPS2.
#include "board.h"

extern uint32_t data_image[], data_start[], data_end[], bss_end[], stack_top[];

int main(void);
void board_reset(void);

#define REGISTER(address) (*(volatile uint32_t *)(address)) // NOLINT(performance-no-int-to-ptr)
#define COPROCESSOR_ACCESS REGISTER(0xE000ED88)
#define TIMER_CONTROL REGISTER(0x40000000)
#define TIMER_VALUE REGISTER(0x40000004)
#define TIMER_RELOAD REGISTER(0x40000008)

// The timer runs at 25 MHz, and an instruction takes 128 ns.
enum { TICKS_PER_THOUSAND_INSTRUCTIONS = 25 * 128 };

enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, EXITED = 0x20026, FAILED = 0x20023 };

static const uint32_t PAINT = 0xCCCCCCCC;

static void semihost(uint32_t operation, uintptr_t argument) {
    __asm__ volatile("mov r0, %0\n mov r1, %1\n bkpt 0xAB" : : "r"(operation), "r"(argument) : "r0", "r1", "memory");
}

void board_print(const char *text) { semihost(SYS_WRITE0, (uintptr_t)text); }

static void print_line(const char *label, const char *value) {
    board_print(label);
    board_print(": ");
    board_print(value);
    board_print("\n");
}

void board_print_decimal(const char *label, uint32_t value) {
    char digits[11];
    char *first = &digits[10];
    *first = '\0';
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value != 0);
    print_line(label, first);
}

void board_print_hex(const char *label, uint64_t value) {
    char digits[17];
    digits[16] = '\0';
    for (int place = 15; place >= 0; place--, value >>= 4) {
        digits[place] = "0123456789abcdef"[value & 15];
    }
    print_line(label, digits);
}

void board_exit(bool is_success) {
    for (;;) {
        semihost(SYS_EXIT, is_success ? EXITED : FAILED);
    }
}

uint32_t board_ticks(void) { return ~TIMER_VALUE; }

uint32_t board_instructions_since(uint32_t ticks) {
    const uint32_t taken = board_ticks() - ticks;
    const uint32_t scale = TICKS_PER_THOUSAND_INSTRUCTIONS;
    return taken / scale * 1000 + taken % scale * 1000 / scale;
}

uint32_t board_peak_stack(void) {
    const uint32_t *word = bss_end;
    while (*word == PAINT) {
        word++;
    }
    return (uintptr_t)stack_top - (uintptr_t)word;
}

void board_reset(void) {
    COPROCESSOR_ACCESS |= 0xFU << 20; // Even code without floats moves words through the FPU's registers.
    uintptr_t stack = 0;
    __asm__ volatile("dsb\n isb\n mov %0, sp" : "=r"(stack));
    const uint32_t *image = data_image;
    for (volatile uint32_t *word = data_start; (uintptr_t)word < stack; word++) {
        const uintptr_t address = (uintptr_t)word;
        *word = address < (uintptr_t)data_end ? *image++ : address < (uintptr_t)bss_end ? 0 : PAINT;
    }
    TIMER_RELOAD = UINT32_MAX;
    TIMER_CONTROL = 1;
    board_exit(main() == 0);
}

static void fault(void) {
    board_print("hard fault\n");
    board_exit(false);
}

// After the initial stack pointer, which the linker script writes: reset, NMI and hard fault.
__attribute__((section(".vectors"), used)) static void (*const VECTORS[])(void) = {board_reset, fault, fault};
