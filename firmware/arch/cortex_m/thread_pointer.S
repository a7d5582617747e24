// ARM's ABI lets __aeabi_read_tp change r0 and the flags only, which C++ cannot promise.
  .syntax unified
  .section .text.__aeabi_read_tp, "ax"
  .global __aeabi_read_tp
  .type __aeabi_read_tp, %function
__aeabi_read_tp:
#if VOLE_CORES > 1
  push {r1}
  ldr r1, =VOLE_CORE_ID_REGISTER
  ldr r1, [r1]
  lsls r1, #2
  ldr r0, =vole_thread_pointer
  ldr r0, [r0, r1]
  pop {r1}
#else
  ldr r0, =vole_thread_pointer
  ldr r0, [r0]
#endif
  bx lr
  .ltorg
  .size __aeabi_read_tp, . - __aeabi_read_tp

  .section .data.vole_thread_pointer, "aw"
  .balign 4
  .global vole_thread_pointer
  .type vole_thread_pointer, %object
vole_thread_pointer:
  .rept VOLE_CORES
  .word vole_main_thread_pointer
  .endr
  .size vole_thread_pointer, . - vole_thread_pointer
