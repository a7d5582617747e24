/* Cortex-M. The including script names the regions FLASH_TEXT and RAM. */
ENTRY(vole_reset)

SECTIONS {
  .vectors : { KEEP(*(.vectors)) } > FLASH_TEXT
  /* Nothing throws C++ exceptions, and Go's panics need no tables. */
  /DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) }
}

INCLUDE "targets/sections.ld"

/* ARM's ABI puts two words between the thread pointer and the thread's variables. */
vole_tls_gap = MAX(8, vole_tls_align);
vole_main_thread_pointer = vole_tls_start - vole_tls_gap;
