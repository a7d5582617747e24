// The stack guard, and the report of a fault.
#include "kernel/stack.h"
#include "kernel/system.h"

namespace vole {
namespace {

[[noreturn]] void explain_fault(uintptr_t link, const char* stack) {
  constexpr uint32_t load_access = 5;
  constexpr uint32_t store_access = 7;
  uint32_t cause = 0;
  const char* address = nullptr;
  uintptr_t instruction = 0;
  asm volatile("csrr %0, mcause\n csrr %1, mtval\n csrr %2, mepc"
               : "=r"(cause), "=r"(address), "=r"(instruction));
  cause &= 0x800003FF;
  if ((cause == load_access || cause == store_access) && address >= vole_stack_guard &&
      address < vole_stack_bottom) {
    report_stack_overflow(vole_stack_bottom);
  }
  if (stack == thread_stack_limit() || stack == interrupt_stack_limit()) report_stack_overflow(stack);
  // A wild stack pointer must not lead the trace through the guard or the peripherals.
  report_fault(link, stack < vole_stack_bottom ? vole_heap_end : stack, instruction);
}

}  // namespace

// Only a locked entry binds machine mode. Entry 1 forbids everything from entry 0's address up to its own.
void guard_main_stack() {
  // A core without a PMP faults on these registers, so the target has to say that there is one.
#ifdef VOLE_TAG_VOLE_STACKGUARD
  constexpr uint32_t locked_top_of_range = 0x88;
  asm volatile("csrw pmpaddr0, %0\n csrw pmpaddr1, %1\n csrw pmpcfg0, %2" ::"r"(
                   reinterpret_cast<uintptr_t>(vole_stack_guard) >> 2),
               "r"(reinterpret_cast<uintptr_t>(vole_stack_bottom) >> 2), "r"(locked_top_of_range << 8)
               : "memory");
#endif
}

void guard_interrupt_stack() {}

}  // namespace vole

extern "C" void vole_exception(uintptr_t link, const char* stack) { vole::explain_fault(link, stack); }

extern "C" void vole_fault() { vole::explain_fault(0, nullptr); }
