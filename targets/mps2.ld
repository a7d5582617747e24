/* The board's first SSRAM stands in for flash, and its PSRAM is the largest block of RAM. */
MEMORY {
  FLASH_TEXT (rx) : ORIGIN = 0x00000000, LENGTH = 4M
  RAM (rwx) : ORIGIN = 0x21000000, LENGTH = 16M
}

INCLUDE "targets/arm.ld"
