/* The layout that all architectures share. firmware/platform.h explains the symbols.
   RAM, from the bottom: main stack, interrupt stack, data, the main thread's variables, bss, heap.
   Sections that no script names go behind .rodata, .data or .bss: see src/build/sections.cpp. */

/* Lowest, so that an overflow runs off the end of RAM instead of into variables. The stacks are not
   sections, which loaders would spend time on clearing. */
vole_stack_bottom = ORIGIN(RAM);
vole_stack_top = ALIGN(vole_stack_bottom + vole_stack_size, 16);
vole_shared_stack_top = vole_stack_top - vole_main_frames_size;
vole_interrupt_stack_bottom = vole_stack_top;
vole_interrupt_stack_top = ALIGN(vole_interrupt_stack_bottom + vole_interrupt_stack_size, 16);

SECTIONS {
  .text : { *(.text .text.*) } > FLASH_TEXT
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > FLASH_TEXT
  .vole_commands : ALIGN(4) {
    vole_commands_start = .;
    KEEP(*(SORT(.vole_commands.*)))
    vole_commands_end = .;
  } > FLASH_TEXT
  .init_array : ALIGN(4) {
    __init_array_start = .;
    KEEP(*(.preinit_array))
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    __init_array_end = .;
  } > FLASH_TEXT
  .fini_array : ALIGN(4) {
    __fini_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
    __fini_array_end = .;
  } > FLASH_TEXT

  /* Functions that must run while flash is busy travel with the data. */
  .data ALIGN(vole_interrupt_stack_top, MAX(4, ALIGNOF(.data))) : ALIGN(4) {
    vole_data_start = .;
    *(.ramfuncs .ramfuncs.*)
    *(.sdata .sdata.* .data .data.*)
    . = ALIGN(4);
  } > RAM AT > FLASH_TEXT
  vole_data_image = LOADADDR(.data);

  /* Start-up copies this with the data, so it must lie as far behind it in flash as in RAM. */
  .tdata ALIGN(MAX(4, MAX(ALIGNOF(.tdata), ALIGNOF(.tbss)))) : AT(vole_data_image + ADDR(.tdata) - vole_data_start) {
    vole_tls_start = .;
    *(.tdata .tdata.*)
    . = ALIGN(4);
    vole_data_end = .;
  } > RAM
  .tbss (NOLOAD) : {
    *(.tbss .tbss.* .tcommon)
    . = ALIGN(4);
    vole_tls_end = .;
  } > RAM
  vole_tls_align = MAX(4, MAX(ALIGNOF(.tdata), ALIGNOF(.tbss)));

  /* The linker does not count what AT() has put in flash, and would put the sections of a user's script over it. */
  .flash_end (vole_data_image + vole_data_end - vole_data_start) (NOLOAD) : { vole_image_end = .; } > FLASH_TEXT

  /* The linker gives .tbss no room of its own. */
  vole_bss_start = vole_data_end;
  .bss (NOLOAD) : {
    . = MAX(., vole_tls_end);
    *(.sbss .sbss.* .bss .bss.* COMMON)
  } > RAM
  /* The build puts the other sections that start as zeros before this. */
  .bss_end (NOLOAD) : {
    . = ALIGN(4);
    vole_bss_end = .;
  } > RAM

  .noinit (NOLOAD) : {
    *(.noinit .noinit.*)
    . = ALIGN(16);
    vole_heap_start = .;
  } > RAM

  /DISCARD/ : { *(.eh_frame .eh_frame_hdr .comment .note*) }
}

vole_heap_end = ORIGIN(RAM) + LENGTH(RAM);
vole_flash_start = ORIGIN(FLASH_TEXT);
vole_flash_end = ORIGIN(FLASH_TEXT) + LENGTH(FLASH_TEXT);
PROVIDE(vole_stack_guard = vole_stack_bottom);
