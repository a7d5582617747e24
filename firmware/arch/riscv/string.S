// strlen, strcpy and strcmp for RV32, a word at a time. An aligned word that holds one of the string's bytes
// can always be read whole.
#include "function.inc"

.macro load_constants
  li a4, -0x01010101
  li a5, 0x80808080
.endm

// Goes to `again` unless a2 holds a zero byte. Subtracting one from each byte sets the top bit of a zero
// byte, and of one above 0x80. -opt=2 tells those apart only when there is one, which suits ASCII.
.macro unless_ended again
  add t0, a2, a4
  and t0, t0, a5
#ifndef __OPTIMIZE_SIZE__
  beqz t0, \again
#endif
  not t1, a2
  and t0, t0, t1
  beqz t0, \again
.endm

function strlen
  mv a1, a0
1:
  andi a2, a1, 3
  bnez a2, 3f
  load_constants
2:
  lw a2, (a1)
  addi a1, a1, 4
  unless_ended 2b
  addi a1, a1, -4
  // One of these four bytes is zero, so they end before the test above sees another aligned address.
3:
  lbu a2, (a1)
  addi a1, a1, 1
  bnez a2, 1b
  sub a0, a1, a0
  addi a0, a0, -1
  ret
end_function strlen

function strcpy
  mv a3, a0
1:
  or a2, a1, a3
  andi a2, a2, 3
  bnez a2, 4f
  load_constants
  j 3f
2:
  sw a2, (a3)
  addi a1, a1, 4
  addi a3, a3, 4
3:
  lw a2, (a1)
  unless_ended 2b
4:
  lbu a2, (a1)
  sb a2, (a3)
  addi a1, a1, 1
  addi a3, a3, 1
  bnez a2, 1b
  ret
end_function strcpy

function strcmp
1:
  or a2, a0, a1
  andi a2, a2, 3
  bnez a2, 3f
  load_constants
2:
  lw a2, (a0)
  lw a3, (a1)
  bne a2, a3, 3f
  addi a0, a0, 4
  addi a1, a1, 4
  unless_ended 2b
  li a0, 0
  ret
3:
  lbu a2, (a0)
  lbu a3, (a1)
  addi a0, a0, 1
  addi a1, a1, 1
  bne a2, a3, 4f
  bnez a2, 1b
4:
  sub a0, a2, a3
  ret
end_function strcmp
