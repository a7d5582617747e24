ENTRY(vole_reset)

PHDRS {
  program PT_LOAD FLAGS(7);
  thread PT_TLS;
}

SECTIONS {
  . = 0x10000;
  .text : { *(.text* .rodata* .srodata*) } :program
  .data : { *(.data* .sdata*) }
  .tdata : { *(.tdata*) } :program :thread
  .tbss : { *(.tbss*) } :program :thread
  .bss : { *(.bss* .sbss*) } :program
}
