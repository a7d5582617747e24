// memcpy, memmove and memset for Cortex-M, with the names that ARM's ABI gives them. ARMv7-M moves words at
// any alignment; ARMv6-M only between buffers that are aligned alike. -opt=2 adds unrolled loops.
// r2 counts the bytes left.
  .syntax unified

#ifndef __OPTIMIZE_SIZE__
#define FAST
#endif

.macro entry names:vararg
  .irp name, \names
  .global \name
  .type \name, %function
\name:
  .endr
.endm

// Goes to `target` unless r0 and r1 are aligned alike.
.macro unless_aligned_alike target
  movs r3, r0
  eors r3, r1
  lsls r3, #30
  bne \target
.endm

// memmove counts on this going upwards. ip keeps the result.
  .section .text.memcpy, "ax"
  entry memcpy, __aeabi_memcpy, __aeabi_memcpy4, __aeabi_memcpy8
  mov ip, r0
#ifndef __ARM_FEATURE_UNALIGNED
  unless_aligned_alike .Lcopy_bytes
  b 2f
1:
  subs r2, #1
  blo .Lcopied
  ldrb r3, [r1]
  strb r3, [r0]
  adds r0, #1
  adds r1, #1
2:
  lsls r3, r0, #30
  bne 1b
#endif
#ifdef FAST
  cmp r2, #32
  blo 5f
#ifdef __ARM_FEATURE_UNALIGNED
  orr r3, r0, r1
  lsls r3, #30
  bne 5f
#endif
  push {r4-r6}
  subs r2, #32
3:
  .rept 2
  ldm r1!, {r3-r6}
  stm r0!, {r3-r6}
  .endr
  subs r2, #32
  bhs 3b
  adds r2, #32
  pop {r4-r6}
#endif
  b 5f
4:
#ifdef __ARM_FEATURE_UNALIGNED
  ldr r3, [r1], #4
  str r3, [r0], #4
#else
  ldm r1!, {r3}
  stm r0!, {r3}
#endif
5:
  subs r2, #4
  bhs 4b
  adds r2, #4
.Lcopy_bytes:
  adds r0, r2
  adds r1, r2
  negs r2, r2
  beq .Lcopied
6:
  ldrb r3, [r1, r2]
  strb r3, [r0, r2]
  adds r2, #1
  bne 6b
.Lcopied:
  mov r0, ip
  bx lr
  .size memcpy, . - memcpy

// Copies downwards if the destination starts inside the source. r0 and r1 stay at the start.
  .section .text.memmove, "ax"
  entry memmove, __aeabi_memmove, __aeabi_memmove4, __aeabi_memmove8
  subs r3, r0, r1
  cmp r3, r2
#ifdef __thumb2__
  bhs.w memcpy
#else
  blo 1f
  ldr r3, =memcpy
  bx r3
1:
#endif
#ifndef __ARM_FEATURE_UNALIGNED
  unless_aligned_alike 7f
  b 3f
2:
  subs r2, #1
  blo .Lmoved
  ldrb r3, [r1, r2]
  strb r3, [r0, r2]
3:
  adds r3, r0, r2
  lsls r3, #30
  bne 2b
#endif
#ifdef FAST
  b 9f
8:
  .rept 3
  ldr r3, [r1, r2]
  str r3, [r0, r2]
  subs r2, #4
  .endr
  ldr r3, [r1, r2]
  str r3, [r0, r2]
9:
  subs r2, #4
  blo 10f
  cmp r2, #12
  bhs 8b
#else
  b 5f
#endif
4:
  ldr r3, [r1, r2]
  str r3, [r0, r2]
5:
  subs r2, #4
  bhs 4b
10:
  adds r2, #4
  b 7f
6:
  ldrb r3, [r1, r2]
  strb r3, [r0, r2]
7:
  subs r2, #1
  bhs 6b
.Lmoved:
  bx lr
  .ltorg
  .size memmove, . - memmove

// The ABI's versions take the size before the byte.
  .section .text.memset, "ax"
  entry __aeabi_memset, __aeabi_memset4, __aeabi_memset8
  movs r3, r1
  movs r1, r2
  movs r2, r3
  entry memset
  uxtb r1, r1
  lsls r3, r1, #8
  orrs r1, r3
  lsls r3, r1, #16
  orrs r1, r3
  b 1f
  entry __aeabi_memclr, __aeabi_memclr4, __aeabi_memclr8
  movs r2, r1
  movs r1, #0
1:
  // From the end downwards, which leaves r0 alone.
#if !defined(__ARM_FEATURE_UNALIGNED) || defined(FAST)
  b 3f
2:
  subs r2, #1
  blo .Lset
  strb r1, [r0, r2]
3:
  adds r3, r0, r2
  lsls r3, #30
  bne 2b
#endif
#ifdef FAST
  b 9f
8:
  adds r3, r0, r2
  .irp offset, 0, 4, 8, 12, 16, 20, 24, 28
  str r1, [r3, #\offset]
  .endr
9:
  subs r2, #32
  bhs 8b
  adds r2, #32
#endif
  b 5f
4:
  str r1, [r0, r2]
5:
  subs r2, #4
  bhs 4b
  adds r2, #4
  b 7f
6:
  strb r1, [r0, r2]
7:
  subs r2, #1
  bhs 6b
.Lset:
  bx lr
  .size memset, . - memset
