// Switching goroutines, and the jump that ends a recovered panic.
#include "kernel/goroutine.h"

// These move ra and the preserved registers to or from the memory at a1.
#define MOVE_INTEGER_REGISTERS(op) \
  op " ra, 0(a1)\n.irp n,0,1,2,3,4,5,6,7,8,9,10,11\n" op " s\\n, 4+4*\\n(a1)\n.endr\n"
#ifdef __riscv_flen
#define MOVE_REGISTERS(op) \
  MOVE_INTEGER_REGISTERS(op) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11\nf" op " fs\\n, 52+4*\\n(a1)\n.endr\n"
#else
#define MOVE_REGISTERS(op) MOVE_INTEGER_REGISTERS(op)
#endif

namespace vole {

static_assert(sizeof(StackSwitch) == 32);

[[gnu::naked, gnu::noinline]] bool suspend() {
  asm volatile(
      "addi sp, sp, -32\n"
      "sw ra, 28(sp)\n"
      "mv a0, sp\n"
      "call %0\n"
      "lw a0, 0(sp)\n lw a1, 4(sp)\n lw a2, 8(sp)\n lw a3, 12(sp)\n lw a4, 16(sp)\n lw ra, 28(sp)\n"
      "addi sp, sp, 32\n"
      "beqz a2, 4f\n"
      "beqz a1, 1f\n" MOVE_REGISTERS("sw")
      "1: mv sp, a3\n"
      "mv a1, a2\n"
      "addi a2, a2, %1\n"
      "j 3f\n"
      "2: lw s0, 0(a2)\n lw s1, 4(a2)\n sw s0, 0(a3)\n sw s1, 4(a3)\n"
      "addi a2, a2, 8\n addi a3, a3, 8\n"
      "3: bne a3, a4, 2b\n" MOVE_REGISTERS("lw") "4: ret" ::"s"(plan_switch),
      "i"(sizeof(SavedFrames)));
}

}  // namespace vole

// The buffer holds the stack pointer and then the preserved registers.
extern "C" [[gnu::naked, gnu::noinline, gnu::returns_twice]] int vole_go_mark(uint32_t* /*buffer*/) {
  asm volatile("sw sp, 0(a0)\n addi a1, a0, 4\n" MOVE_REGISTERS("sw") "li a0, 0\n ret" ::);
}

extern "C" [[noreturn, gnu::naked, gnu::noinline]] void vole_go_resume(const uint32_t* /*buffer*/) {
  asm volatile("addi a1, a0, 4\n" MOVE_REGISTERS("lw") "lw sp, 0(a0)\n li a0, 1\n ret" ::);
}
