/* Core 1's stacks: the one that it starts on, and one for interrupts as large as core 0's. A program that
   does not start the core has neither. */
SECTIONS {
  .core_1_stacks (NOLOAD) : {
    *(.core_1_stack)
    . += . == ADDR(.core_1_stacks) ? 0 : ALIGN(vole_interrupt_stack_size, 16);
    PROVIDE(vole_core_1_interrupt_stack_top = .);
  } > RAM
} INSERT BEFORE .noinit;
