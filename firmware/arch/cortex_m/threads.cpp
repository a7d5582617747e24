// Thread switching, in PendSV. It has the lowest priority, so it waits for all handlers and delays none.
#include "kernel/scheduler.h"

namespace vole {
namespace {

constexpr int pendsv = -2;
constexpr uintptr_t interrupt_control = 0xE000ED04;
constexpr uint32_t set_pendsv = 1 << 28;
constexpr uintptr_t pendsv_and_systick_priority = 0xE000ED20;

// As it lies on a waiting thread's stack. One that has used the FPU has those registers in between.
struct Context {
  uint32_t r4_to_r11[8];
  uint32_t exception_return;
  uintptr_t r0, r1, r2, r3, r12, lr, pc, status;
};

[[gnu::naked]] void switch_handler() {
  asm volatile(
      "mrs r0, psp\n"
#if __ARM_ARCH_ISA_THUMB >= 2
#ifdef __ARM_FP
      "tst lr, #16\n it eq\n vstmdbeq r0!, {s16-s31}\n"
#endif
      "stmdb r0!, {r4-r11, lr}\n"
      "bl %c0\n"
      "ldm r0!, {r4-r11, lr}\n"
#ifdef __ARM_FP
      "tst lr, #16\n it eq\n vldmiaeq r0!, {s16-s31}\n"
#endif
      "msr psp, r0\n"
      "bx lr"
#else
      "subs r0, #36\n mov r1, r0\n stm r1!, {r4-r7}\n"
      "mov r3, r8\n mov r4, r9\n mov r5, r10\n mov r6, r11\n mov r7, lr\n stm r1!, {r3-r7}\n"
      "bl %c0\n"
      "mov r1, r0\n adds r1, #16\n ldm r1!, {r3-r7}\n"
      "mov r8, r3\n mov r9, r4\n mov r10, r5\n mov r11, r6\n mov lr, r7\n"
      "ldm r0!, {r4-r7}\n"
      "msr psp, r1\n"
      "bx lr"
#endif
      ::"i"(switch_threads));
}

#ifdef VOLE_TAG_RP2040
// Each core's divider: dividend, divisor, quotient, remainder. Reading the quotient clears the dirty flag and
// writing the results stops a division, so the order matters.
void switch_divider(Executor& from, const Executor& to) {
  constexpr uintptr_t unsigned_dividend = 0xD0000060;
  constexpr uintptr_t unsigned_divisor = 0xD0000064;
  constexpr uintptr_t quotient = 0xD0000070;
  constexpr uintptr_t remainder = 0xD0000074;
  constexpr uintptr_t status = 0xD0000078;
  constexpr uint32_t ready = 1;
  constexpr uint32_t dirty = 2;
  from.divider_in_use = (register_at(status) & dirty) != 0;
  if (from.divider_in_use) {
    while ((register_at(status) & ready) == 0) {
    }
    from.divider[0] = register_at(unsigned_dividend);
    from.divider[1] = register_at(unsigned_divisor);
    from.divider[2] = register_at(remainder);
    from.divider[3] = register_at(quotient);
  }
  if (to.divider_in_use) {
    register_at(unsigned_dividend) = to.divider[0];
    register_at(unsigned_divisor) = to.divider[1];
    register_at(remainder) = to.divider[2];
    register_at(quotient) = to.divider[3];
  }
}
#endif

}  // namespace

void enable_thread_switching() {
  vole_claim_interrupt(pendsv, switch_handler);
  register_at(pendsv_and_systick_priority) = register_at(pendsv_and_systick_priority) | 0xFF << 16;
  if (&this_executor() == &main_executor) main_executor.thread_local_storage = vole_thread_pointer[0];
}

[[gnu::always_inline]] void request_switch() { register_at(interrupt_control) = set_pendsv; }

void* first_context(const Executor& thread, void (*entry)(void (*)(void*), void*), void (*function)(void*),
                    void* argument) {
  constexpr uint32_t to_thread_on_process_stack = 0xFFFFFFFD;
  constexpr uint32_t thumb_state = 1 << 24;
  Context* context = reinterpret_cast<Context*>(thread.stack_top) - 1;
  *context = {.exception_return = to_thread_on_process_stack,
              .r0 = reinterpret_cast<uintptr_t>(function),
              .r1 = reinterpret_cast<uintptr_t>(argument),
              .pc = reinterpret_cast<uintptr_t>(entry) & ~uintptr_t{1},
              .status = thumb_state};
  return context;
}

[[gnu::always_inline]] void switch_thread_state([[maybe_unused]] Executor& from, Executor& to) {
  vole_thread_pointer[this_core()] = to.thread_local_storage;
#ifdef VOLE_TAG_RP2040
  switch_divider(from, to);
#endif
}

}  // namespace vole
