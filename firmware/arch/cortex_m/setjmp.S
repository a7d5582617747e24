// For cores with an FPU. libc/include/machine/setjmp.h says why.
#ifdef __ARM_FP
  .syntax unified
  .section .text.vole_setjmp, "ax"
  .global vole_setjmp, vole_longjmp

  .type vole_setjmp, %function
vole_setjmp:
  mov ip, sp
  stm r0!, {r4-r11, ip, lr}
  vstm r0, {s16-s31}
  movs r0, #0
  bx lr
  .size vole_setjmp, . - vole_setjmp

  .type vole_longjmp, %function
vole_longjmp:
  ldm r0!, {r4-r11, ip, lr}
  vldm r0, {s16-s31}
  mov sp, ip
  movs r0, r1
  it eq
  moveq r0, #1
  bx lr
  .size vole_longjmp, . - vole_longjmp
#endif
