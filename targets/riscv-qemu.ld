/* All of this is the emulator's DRAM. The gap before RAM is for the stack's guard. */
MEMORY {
  FLASH_TEXT (rx) : ORIGIN = 0x80000000, LENGTH = 32M
  RAM (rwx) : ORIGIN = 0x84000000, LENGTH = 512M
}

vole_stack_guard = ORIGIN(FLASH_TEXT) + LENGTH(FLASH_TEXT);

INCLUDE "targets/riscv.ld"
