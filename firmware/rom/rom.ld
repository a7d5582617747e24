/* A library in ROM. The build gives the two starts, and checks the ends against the ranges itself.
   Sections are sorted by their flags, so that none of any name can end up outside the ranges. */
ENTRY(jmptbl)

SECTIONS {
  /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .eh_frame* .fini_array* .comment .note*) }
  /* The linker makes these, and they stay empty. */
  .relocations : { *(.rel.dyn .rel.plt .rela.dyn .rela.plt) }

  .text rom_lib_code_start : {
    KEEP(*(.rom.table))
    KEEP(*(.rom.identity))
    INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_EXECINSTR & !SHF_WRITE) *(*)
  }
  .rodata : {
    INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *(*)
    *(.data.rel.ro .data.rel.ro.* .got .got.*)
    . = ALIGN(8);
    rom_lib_constructors_start = .;
    KEEP(*(.preinit_array))
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    rom_lib_constructors_end = .;
    rom_lib_data_image = .;
  }

  /* First, so that the pattern for .data does not take it. */
  .bss rom_lib_data_range (NOLOAD) : {
    rom_lib_bss_start = .;
    *(.sbss .sbss.* .bss .bss.* .noinit .noinit.* COMMON)
    . = ALIGN(4);
    rom_lib_bss_end = .;
  }
  .data : AT(rom_lib_data_image) {
    rom_lib_data_start = .;
    INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_WRITE) *(*)
    . = ALIGN(4);
    rom_lib_data_end = .;
  }
}
