/* The boot ROM runs the first 256 bytes of flash. The build puts their CRC into the last four. */
SECTIONS {
  .boot2 : {
    vole_boot2 = .;
    KEEP(*(.boot2))
    . = vole_boot2 + 252;
    LONG(0)
  } > BOOT2_TEXT
}

INCLUDE "targets/arm.ld"

INCLUDE "firmware/chips/rp2040/cores.ld"
