// memcpy, memmove and memset for RV32, which never make a misaligned access. -opt=2 adds unrolled loops, and
// word copies between buffers that are aligned differently. a0 stays as it is, being the result.
#include "function.inc"

#ifndef __OPTIMIZE_SIZE__
#define FAST
#endif

// a3 is the next byte to write, and a4 the end. memmove counts on this going upwards.
function memcpy
  mv a3, a0
  add a4, a0, a2
  li a5, 8
  bltu a2, a5, .Lcopy_bytes
  j 2f
1:
  lbu a5, (a1)
  sb a5, (a3)
  addi a1, a1, 1
  addi a3, a3, 1
2:
  andi a5, a3, 3
  bnez a5, 1b
  andi a5, a1, 3
#ifdef FAST
  bnez a5, .Lcopy_shifted
  addi a6, a4, -32
  bltu a6, a3, .Lcopy_words
3:
  .irp offset, 0, 8, 16, 24
  lw a2, \offset(a1)
  lw a5, \offset + 4(a1)
  sw a2, \offset(a3)
  sw a5, \offset + 4(a3)
  .endr
  addi a1, a1, 32
  addi a3, a3, 32
  bgeu a6, a3, 3b
#else
  bnez a5, .Lcopy_bytes
#endif
.Lcopy_words:
  andi a2, a4, -4
  beq a3, a2, .Lcopy_bytes
4:
  lw a5, (a1)
  sw a5, (a3)
  addi a1, a1, 4
  addi a3, a3, 4
  bne a3, a2, 4b
.Lcopy_bytes:
  beq a3, a4, 6f
5:
  lbu a5, (a1)
  sb a5, (a3)
  addi a1, a1, 1
  addi a3, a3, 1
  bne a3, a4, 5b
6:
  ret

#ifdef FAST
// Each word is put together from two of the source's. Every word read holds a byte that is to be copied.
.Lcopy_shifted:
  addi a6, a4, -16
  bltu a6, a3, .Lcopy_bytes
  mv t2, a5
  slli t0, a5, 3
  neg t1, t0
  andi a1, a1, -4
  lw a2, (a1)
7:
  .irp offset, 0, 4, 8, 12
  srl a5, a2, t0
  lw a2, \offset + 4(a1)
  sll a7, a2, t1
  or a5, a5, a7
  sw a5, \offset(a3)
  .endr
  addi a1, a1, 16
  addi a3, a3, 16
  bgeu a6, a3, 7b
  add a1, a1, t2
  j .Lcopy_bytes
#endif
end_function memcpy

// Copies downwards if the destination starts inside the source. a3 and a1 are just past the next bytes.
function memmove
  sub a5, a0, a1
  bltu a5, a2, 1f
  tail memcpy
1:
  add a3, a0, a2
  add a1, a1, a2
  andi a5, a5, 3
  beqz a5, 3f
  j .Lmove_bytes
2:
  beq a3, a0, .Lmoved
  addi a1, a1, -1
  addi a3, a3, -1
  lbu a5, (a1)
  sb a5, (a3)
3:
  andi a5, a3, 3
  bnez a5, 2b
#ifdef FAST
  addi a4, a0, 16
  bltu a3, a4, 5f
4:
  addi a1, a1, -16
  addi a3, a3, -16
  .irp offset, 8, 0
  lw a2, \offset + 4(a1)
  lw a5, \offset(a1)
  sw a2, \offset + 4(a3)
  sw a5, \offset(a3)
  .endr
  bgeu a3, a4, 4b
5:
#endif
  addi a4, a0, 4
  bltu a3, a4, .Lmove_bytes
6:
  addi a1, a1, -4
  addi a3, a3, -4
  lw a5, (a1)
  sw a5, (a3)
  bgeu a3, a4, 6b
.Lmove_bytes:
  beq a3, a0, .Lmoved
7:
  addi a1, a1, -1
  addi a3, a3, -1
  lbu a5, (a1)
  sb a5, (a3)
  bne a3, a0, 7b
.Lmoved:
  ret
end_function memmove

// a3 is the next byte to write, and a4 the end.
function memset
  mv a3, a0
  add a4, a0, a2
  li a5, 8
  bltu a2, a5, .Lset_bytes
  andi a1, a1, 0xFF
  slli a5, a1, 8
  or a1, a1, a5
  slli a5, a1, 16
  or a1, a1, a5
  andi a5, a3, 3
  beqz a5, 2f
1:
  sb a1, (a3)
  addi a3, a3, 1
  andi a5, a3, 3
  bnez a5, 1b
2:
#ifdef FAST
  addi a5, a4, -16
  bltu a5, a3, 4f
3:
  .irp offset, 0, 4, 8, 12
  sw a1, \offset(a3)
  .endr
  addi a3, a3, 16
  bgeu a5, a3, 3b
  beq a3, a4, .Lset
4:
#endif
  andi a5, a4, -4
  beq a3, a5, .Lset_bytes
5:
  sw a1, (a3)
  addi a3, a3, 4
  bne a3, a5, 5b
.Lset_bytes:
  beq a3, a4, .Lset
6:
  sb a1, (a3)
  addi a3, a3, 1
  bne a3, a4, 6b
.Lset:
  ret
end_function memset
