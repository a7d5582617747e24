// The jump that ends a recovered panic.
#include <stdint.h>

// These move ra and the preserved registers to or from the memory at a1.
#define MOVE_INTEGER_REGISTERS(op) \
  op " ra, 0(a1)\n.irp n,0,1,2,3,4,5,6,7,8,9,10,11\n" op " s\\n, 4+4*\\n(a1)\n.endr\n"
#ifdef __riscv_flen
#define MOVE_REGISTERS(op) \
  MOVE_INTEGER_REGISTERS(op) ".irp n,0,1,2,3,4,5,6,7,8,9,10,11\nf" op " fs\\n, 52+4*\\n(a1)\n.endr\n"
#else
#define MOVE_REGISTERS(op) MOVE_INTEGER_REGISTERS(op)
#endif

// The buffer holds the stack pointer and then the preserved registers.
extern "C" [[gnu::naked, gnu::noinline, gnu::returns_twice]] int vole_go_mark(uint32_t* /*buffer*/) {
  asm volatile("sw sp, 0(a0)\n addi a1, a0, 4\n" MOVE_REGISTERS("sw") "li a0, 0\n ret" ::);
}

extern "C" [[noreturn, gnu::naked, gnu::noinline]] void vole_go_resume(const uint32_t* /*buffer*/) {
  asm volatile("addi a1, a0, 4\n" MOVE_REGISTERS("lw") "lw sp, 0(a0)\n li a0, 1\n ret" ::);
}
