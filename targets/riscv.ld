/* RISC-V. The including script names the regions FLASH_TEXT and RAM. */
ENTRY(vole_reset)

SECTIONS {
  .reset : { KEEP(*(.reset)) } > FLASH_TEXT
}

INCLUDE "targets/sections.ld"

vole_tls_gap = 0;
vole_main_thread_pointer = vole_tls_start;
