// From reset to C++.
  .section .reset, "ax"
  .global vole_reset
  .type vole_reset, @function
vole_reset:
  .cfi_sections .debug_frame
  .cfi_startproc
  .cfi_undefined ra
  csrci mstatus, 8
  la sp, vole_stack_top
  la tp, vole_main_thread_pointer
  la a0, vole_interrupt_stack_top
  csrw mscratch, a0
  la a0, vole_trap_entry
#ifdef VOLE_TRAP_MODE
  ori a0, a0, VOLE_TRAP_MODE
#endif
  csrw mtvec, a0
#ifdef __riscv_flen
  // The FPU is off until mstatus.FS says otherwise.
  li a0, 1 << 13
  csrs mstatus, a0
  fscsr zero
#endif

  la a1, vole_data_image
  la a2, vole_data_start
  la a3, vole_data_end
  j 2f
1:
  lw a0, (a1)
  sw a0, (a2)
  addi a1, a1, 4
  addi a2, a2, 4
2:
  bltu a2, a3, 1b

  la a3, vole_bss_end
  j 4f
3:
  sw zero, (a2)
  addi a2, a2, 4
4:
  bltu a2, a3, 3b
  call vole_boot
  .cfi_endproc
  .size vole_reset, . - vole_reset
