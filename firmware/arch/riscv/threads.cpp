// Thread switching, in the trap for the software interrupt. Every other trap goes on to the usual entry.
// Handlers may interrupt the choice of the next thread, as they do PendSV on a Cortex-M.
#include "kernel/scheduler.h"

extern "C" void vole_trap_entry();

namespace vole {
namespace {

constexpr uintptr_t software_interrupt_pending = 0x02000000;
constexpr int software_interrupt = 3;

// As it lies on a waiting thread's stack. If its status says that it has used the FPU, those registers lie
// below, so `saved_context` points to a second copy of the status.
struct Context {
  uintptr_t status;  // in the place of x0
  uintptr_t ra;
  uintptr_t pc;  // in the place of sp
  uintptr_t x3_to_x31[29];
};
constexpr int thread_pointer = 4 - 3;
constexpr int first_argument = 10 - 3;

#define OTHER_REGISTERS "1,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define FLOAT_REGISTERS "0,2,3," OTHER_REGISTERS

// A CLIC keeps the switch from interrupting itself, by a level that a handler's trap overwrites in mcause.
#ifdef VOLE_TRAP_MODE
#define ADMIT_HANDLERS "csrr s0, mcause\n csrsi mstatus, 8\n"
#define EXCLUDE_HANDLERS "csrci mstatus, 8\n csrw mcause, s0\n"
#else
#define ADMIT_HANDLERS "csrci mie, 1 << %3\n csrsi mstatus, 8\n"
#define EXCLUDE_HANDLERS "csrci mstatus, 8\n csrsi mie, 1 << %3\n"
#endif

// No code uses gp, so it is free to hold the cause. mscratch is 0 inside a trap, as the usual entry has it.
[[gnu::naked, gnu::aligned(64)]] void trap_entry() {
  asm volatile(
      "csrr gp, mcause\n"
      "bgez gp, 1f\n"
      "andi gp, gp, 0x3FF\n"
      "addi gp, gp, -%3\n"
      "beqz gp, 2f\n"
      "1: lui gp, %%hi(%1)\n jalr zero, %%lo(%1)(gp)\n"
      "2: addi sp, sp, -128\n"
      ".irp n," OTHER_REGISTERS
      "\n sw x\\n, 4*\\n(sp)\n.endr\n"
      "csrr a0, mepc\n sw a0, 8(sp)\n"
      "csrr a0, mstatus\n sw a0, 0(sp)\n"
#ifdef __riscv_flen
      "bgez a0, 3f\n"  // The top bit says that the FPU's state is dirty.
      "addi sp, sp, -144\n sw a0, 0(sp)\n frcsr a0\n sw a0, 4(sp)\n"
      ".irp n," FLOAT_REGISTERS
      "\n fsw f\\n, 16+4*\\n(sp)\n.endr\n"
      "3:\n"
#endif
      "li a0, %2\n sw zero, 0(a0)\n"
      "mv a0, sp\n"
      "csrrw sp, mscratch, zero\n" ADMIT_HANDLERS "call %0\n" EXCLUDE_HANDLERS
      "csrw mscratch, sp\n"
      "mv sp, a0\n"
      "lw a0, 0(sp)\n"
#ifdef __riscv_flen
      "bgez a0, 4f\n"
      ".irp n," FLOAT_REGISTERS
      "\n flw f\\n, 16+4*\\n(sp)\n.endr\n"
      "lw a1, 4(sp)\n addi sp, sp, 144\n j 5f\n"
      "4: li a1, 0\n"
      "5: fscsr a1\n"
#endif
      "csrw mstatus, a0\n"
      "lw a0, 8(sp)\n csrw mepc, a0\n"
      ".irp n," OTHER_REGISTERS
      "\n lw x\\n, 4*\\n(sp)\n.endr\n"
      "addi sp, sp, 128\n"
      "mret" ::"s"(switch_threads),
      "s"(vole_trap_entry), "i"(software_interrupt_pending), "i"(software_interrupt));
}

}  // namespace

void enable_thread_switching() {
  uintptr_t vector = 0;
  asm volatile("csrr %0, mtvec" : "=r"(vector));
  asm volatile("csrw mtvec, %0" ::"r"(reinterpret_cast<uintptr_t>(trap_entry) | (vector & 3)));
#ifdef VOLE_TRAP_MODE
  constexpr uintptr_t clic_enables = 0x02800400;
  constexpr uintptr_t clic_urgencies = 0x02800800;
  register_at<uint8_t>(clic_urgencies + software_interrupt) = 0;
  register_at<uint8_t>(clic_enables + software_interrupt) = 1;
#else
  asm volatile("csrs mie, %0" ::"r"(1 << software_interrupt));
#endif
}

void request_switch() { register_at(software_interrupt_pending) = 1; }

void* first_context(const Executor& thread, void (*entry)(void (*)(void*), void*), void (*function)(void*),
                    void* argument) {
  constexpr uintptr_t to_machine_mode_unmasked = 0x1880;
#ifdef __riscv_flen
  constexpr uintptr_t fpu_state = 0x2000;  // on, and not yet used
#else
  constexpr uintptr_t fpu_state = 0;
#endif
  Context* context = reinterpret_cast<Context*>(thread.stack_top) - 1;
  *context = {.status = to_machine_mode_unmasked | fpu_state, .pc = reinterpret_cast<uintptr_t>(entry)};
  context->x3_to_x31[thread_pointer] = reinterpret_cast<uintptr_t>(thread.thread_local_storage);
  context->x3_to_x31[first_argument] = reinterpret_cast<uintptr_t>(function);
  context->x3_to_x31[first_argument + 1] = reinterpret_cast<uintptr_t>(argument);
  return context;
}

void switch_thread_state(Executor& /*from*/, Executor& /*to*/) {}

}  // namespace vole
