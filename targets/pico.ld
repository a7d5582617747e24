MEMORY {
  BOOT2_TEXT (rx) : ORIGIN = 0x10000000, LENGTH = 256
  FLASH_TEXT (rx) : ORIGIN = 0x10000000 + 256, LENGTH = 2048K - 256
  /* The four striped banks, and the two small ones that follow them. */
  RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 264K
}

INCLUDE "targets/rp2040.ld"
