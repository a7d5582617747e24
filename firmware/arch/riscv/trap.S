// Every trap starts here. Interrupts and faults run on the interrupt stack. A system call stays on its
// caller's stack and keeps its caller's masking, so that it delays no handler and no other thread.
//
// Invariant: mscratch holds the top of the interrupt stack while that is not in use, and otherwise zero.
// No code uses gp, so it is free here.

#define INTEGER_REGISTERS a0, a1, a2, a3, a4, a5, a6, a7, ra, t0, t1, t2, t3, t4, t5, t6
#define FLOAT_REGISTERS fa0, fa1, fa2, fa3, fa4, fa5, fa6, fa7, ft0, ft1, ft2, ft3, ft4, ft5, ft6, ft7, ft8, ft9, ft10, ft11

  .equ saved_ra, 32
  .equ saved_sp, 64
  .equ saved_pc, 68
  .equ saved_status, 72
  .equ saved_cause, 76
#ifdef __riscv_flen
  .equ saved_fcsr, 160
  .equ frame_size, 176
#else
  .equ frame_size, 80
#endif
  .equ cause_machine_ecall, 11
  .equ interrupts_enabled, 8
  .equ interrupts_were_enabled, 0x80

.macro each instruction, first, registers:vararg
  .set offset, \first
  .irp register, \registers
  \instruction \register, offset(sp)
  .set offset, offset + 4
  .endr
.endm

  .section .text.vole_trap_entry, "ax"
#ifdef VOLE_TRAP_MODE
  .balign 64
#else
  .balign 4
#endif
  .global vole_trap_entry
  .type vole_trap_entry, @function
vole_trap_entry:
  csrr gp, mcause
  bltz gp, .Lchange_stack
  // A CLIC keeps other state in the upper bits.
  andi gp, gp, 0x3FF
  addi gp, gp, -cause_machine_ecall
  beqz gp, .Lsave
  // If the interrupt stack has overflowed, the report needs room. So it starts at the top again, as though
  // the fault had come from another stack, at the limit.
  csrr gp, mscratch
  bnez gp, .Lchange_stack
  la gp, vole_interrupt_stack_limit
  bgtu sp, gp, .Lchange_stack
  mv sp, gp
  la gp, vole_interrupt_stack_top
  csrw mscratch, gp
.Lchange_stack:
  csrrw sp, mscratch, sp
  bnez sp, 1f
  csrrw sp, mscratch, zero
1:
  csrrw gp, mscratch, zero
.Lsave:
  addi sp, sp, -frame_size
  each sw, 0, INTEGER_REGISTERS
  sw gp, saved_sp(sp)  // Zero if the stack has not changed.
  csrr t0, mepc
  sw t0, saved_pc(sp)
  csrr t2, mstatus
  sw t2, saved_status(sp)
#ifdef __riscv_flen
  each fsw, 80, FLOAT_REGISTERS
  // Handlers start with the default rounding mode.
  fscsr t0, zero
  sw t0, saved_fcsr(sp)
#endif

  csrr t0, mcause
  sw t0, saved_cause(sp)
  bgez t0, .Lexception
  call vole_dispatch_interrupt

.Lreturn:
  csrci mstatus, interrupts_enabled
#ifdef __riscv_flen
  lw t0, saved_fcsr(sp)
  fscsr t0
  each flw, 80, FLOAT_REGISTERS
#endif
  // A CLIC takes the level to return to from mcause, which a trap inside this one has overwritten.
  lw t0, saved_cause(sp)
  csrw mcause, t0
  lw t0, saved_status(sp)
  csrw mstatus, t0
  lw t0, saved_pc(sp)
  csrw mepc, t0
  lw t0, saved_sp(sp)
  addi t1, sp, frame_size
  beqz t0, 2f
  csrw mscratch, t1
  mv t1, t0
2:
  sw t1, saved_sp(sp)
  each lw, 0, INTEGER_REGISTERS
  lw sp, saved_sp(sp)
  mret

.Lexception:
  andi t0, t0, 0x3FF
  li t1, cause_machine_ecall
  beq t0, t1, 3f
  lw a0, saved_ra(sp)
  lw a1, saved_sp(sp)
  bnez a1, 4f
  addi a1, sp, frame_size
4:
  call vole_exception
  j .Lreturn
3:
  andi t2, t2, interrupts_were_enabled
  srli t2, t2, 4
  csrs mstatus, t2
  call vole_system_call
  sw a0, (sp)
  lw t0, saved_pc(sp)
  addi t0, t0, 4
  sw t0, saved_pc(sp)
  j .Lreturn
  .size vole_trap_entry, . - vole_trap_entry
