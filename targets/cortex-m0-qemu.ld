/* Flash is as large as a BL instruction reaches. The emulator's command line must give the same sizes. */
MEMORY {
  FLASH_TEXT (rx) : ORIGIN = 0x00000000, LENGTH = 16M
  RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 224M
}

INCLUDE "targets/arm.ld"
