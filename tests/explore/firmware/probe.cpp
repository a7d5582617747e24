#include "probe.h"

#include "chip.h"
#include "invariants.h"
#include "kernel/cpu.h"
#include "kernel/system.h"
#include "platform.h"

namespace {

using namespace vole::explore;

#ifdef __riscv
constexpr int probe_interrupt = riscv_probe_interrupt;
constexpr int first_other_interrupt = 4;  // The one before switches threads.
#else
constexpr int probe_interrupt = arm_probe_interrupt;
constexpr int first_other_interrupt = 0;
#endif

void on_probe() {
  const uint32_t requests = explore_read(Register::requests);
  if (requests != 0) explore_check_running();
  for (unsigned intrusion = 0; intrusion < most_intrusions; ++intrusion) {
    if (const uint32_t context = contexts_of(requests, intrusion)) explore_intrude(intrusion, context);
  }
}

}  // namespace

void explore_write(Register which, uint32_t value) {
  asm volatile("" ::: "memory");
  vole::register_at(probe_address + static_cast<uint32_t>(which)) = value;
  asm volatile("" ::: "memory");
}

uint32_t explore_read(Register which) {
  return vole::register_at(probe_address + static_cast<uint32_t>(which));
}

void explore_enable_cuts() {
  vole_claim_interrupt(probe_interrupt, on_probe);
  vole_expect_interrupts();
  for (int number = first_other_interrupt; number < vole::chip::interrupt_count; ++number)
    vole_set_interrupt_priority(number, 0x80);
  vole_set_interrupt_priority(probe_interrupt, 0);
  vole_enable_interrupt(probe_interrupt);
}

unsigned explore_wait_on_other_core() {
  vole_enable_interrupt(probe_interrupt);
  const uint32_t state = vole::mask_interrupts();
  uint32_t request = 0;
  while ((request = explore_read(Register::core_request)) == 0) {
    vole::wait_for_interrupt();
    vole::admit_interrupts();
  }
  vole::restore_interrupts(state);
  return contexts_of(request, 0) != 0 ? 0 : 1;
}

int explore_boundary_from(const char* address) { return vole_shared_stack_top - address; }

// A panic's message and trace reach the explorer at once, and the UARTs stay free for scenarios.
void vole_console_write(const char* bytes, size_t count) {
  for (size_t at = 0; at < count; ++at) explore_write(Register::print, static_cast<uint8_t>(bytes[at]));
}
