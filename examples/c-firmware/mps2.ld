/* Arm's MPS2 board with a Cortex-M4F (AN386). */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}

ENTRY(board_reset)
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS
{
  .text : { LONG(stack_top) KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } > FLASH
  .data : ALIGN(8) { data_start = .; *(.data .data.*) . = ALIGN(8); data_end = .; } > RAM AT > FLASH
  .bss : { *(.bss .bss.*) . = ALIGN(8); bss_end = .; } > RAM
  data_image = LOADADDR(.data);
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.*) }
}
