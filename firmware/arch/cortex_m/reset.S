// From reset to C++. The build makes the vector table, which has put the interrupt stack in MSP.
// Only ARMv6-M instructions are used, so that one version serves all.
  .syntax unified
  .section .text.vole_reset, "ax"
  .global vole_reset
  .type vole_reset, %function
vole_reset:
  .cfi_sections .debug_frame
  .cfi_startproc
  .cfi_undefined lr
#ifdef __ARM_FP
  // The FPU is off at reset: grant access in CPACR.
  ldr r0, =0xE000ED88
  mov r1, #0xF << 20
  str r1, [r0]
  dsb
#endif
  adr r0, .Laddresses
  ldm r0, {r0-r4}
  // Threads run on PSP, which leaves MSP to interrupts.
  msr psp, r0
  movs r0, #2
  msr control, r0
  isb

  b 2f
1:
  ldm r1!, {r0}
  stm r2!, {r0}
2:
  cmp r2, r3
  blo 1b

  movs r0, #0
  b 4f
3:
  stm r2!, {r0}
4:
  cmp r2, r4
  blo 3b
  bl vole_boot
  .cfi_endproc

  .balign 4
.Laddresses:
  .word vole_stack_top, vole_data_image, vole_data_start, vole_data_end, vole_bss_end
  .size vole_reset, . - vole_reset
