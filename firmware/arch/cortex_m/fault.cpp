// Stack guards, and the report of a fault.
#include "kernel/executor.h"
#include "kernel/stack.h"
#include "kernel/system.h"

namespace vole {
namespace {

// Where there is no MPU these registers ignore writes, and the bus faults below RAM instead.
struct Mpu {
  uint32_t type, control, region_number, region_base, region_attributes;
};
constexpr uintptr_t mpu_address = 0xE000ED90;
constexpr uint32_t enable_over_default_map = 5;
constexpr uint32_t base_selects_region = 1 << 4;

[[gnu::always_inline]] inline void forbid(uint32_t region, uintptr_t base, uint32_t log2_bytes) {
  auto& mpu = register_at<Mpu>(mpu_address);
#if __ARM_ARCH_ISA_THUMB < 2
  if (mpu.type == 0) return;  // QEMU's Cortex-M0 has no regions, yet would heed the enable bit.
#endif
  mpu.region_base = base + base_selects_region + region;
  mpu.region_attributes = ((log2_bytes - 1) << 1) | 1;
  mpu.control = enable_over_default_map;
}

// A push that faults leaves the stack pointer as it was, at most 64 bytes above the end, and the CPU then
// puts at least 32 bytes below it. The build leaves this much free in a stack that it has sized.
constexpr uintptr_t room_after_failed_push = 32;
// What the report needs of the interrupt stack.
constexpr uintptr_t room_for_report = 256;

[[noreturn]] void explain_fault(uintptr_t process_stack, uintptr_t handler_stack, uint32_t exception_return) {
  constexpr uint32_t came_from_thread = 1 << 2;
  constexpr int stacked_pc = 6;
  const bool in_thread = (exception_return & came_from_thread) != 0;
  const uintptr_t frame = in_thread ? process_stack : handler_stack;
  const char* limit = in_thread ? thread_stack_limit() : interrupt_stack_limit();
  // The other threads' stacks have no guard to fault in.
  const bool has_guard = !vole_uses_threads || !in_thread || limit == vole_main_stack_limit;
  if (frame < reinterpret_cast<uintptr_t>(limit) + (has_guard ? room_after_failed_push : 0))
    report_stack_overflow(limit);
  report_fault(exception_return, reinterpret_cast<const char*>(frame),
               reinterpret_cast<const uint32_t*>(frame)[stacked_pc]);
}

}  // namespace

// The main stack starts RAM, so the guard can be far larger than any frame. A library in ROM may need it
// smaller.
[[gnu::weak]] uint32_t main_guard_log2_bytes() { return 24; }

void guard_main_stack() {
  const uint32_t log2_bytes = main_guard_log2_bytes();
  forbid(0, reinterpret_cast<uintptr_t>(vole_stack_bottom) - (1 << log2_bytes), log2_bytes);
}

// This guard takes the stack's own lowest bytes, as the main stack lies right below.
void guard_interrupt_stack() {
#if __ARM_ARCH_ISA_THUMB >= 2
  forbid(1, (reinterpret_cast<uintptr_t>(vole_interrupt_stack_bottom) + 31) & ~uintptr_t{31}, 5);
#endif
}

}  // namespace vole

// The report runs below a handler's frames, which the trace needs, unless the interrupt stack is nearly full.
// Then it starts at the top again, and reads the fault's frame before it reaches that far.
extern "C" [[gnu::naked]] void vole_fault() {
  asm volatile(
      "mrs r0, psp\n"
      "mrs r1, msp\n"
      "mov r2, lr\n"
      "ldr r3, =%c2\n"
      "cmp r1, r3\n"
      "bhs 1f\n"
      "ldr r3, =%c1\n"
      "mov sp, r3\n"
      "1: bl %c0\n"
      ".ltorg" ::"i"(vole::explain_fault),
      "i"(vole_interrupt_stack_top), "i"(vole_interrupt_stack_bottom + vole::room_for_report));
}
