// Claims of interrupts by precompiled code.
//
// The build takes each call of vole_claim_interrupt out of the source, and puts its handler in the vector
// table. It cannot do that to an object or an archive. So if one of those makes the call, the build gives
// that name to vole_claim_late, and has every interrupt look through the claims that have been made so far.
#include "kernel/lock.h"
#include "kernel/system.h"

namespace {

struct Claim {
  int number;
  void (*handler)();
};

// The interrupt stack has room for this many, as src/codegen/interrupts.cpp knows.
constexpr size_t most_claims = 8;
Claim claims[most_claims];
volatile size_t claim_count = 0;

#ifdef __riscv
constexpr int lowest_number = 0;

int active_interrupt() {
  uint32_t cause = 0;
  asm volatile("csrr %0, mcause" : "=r"(cause));
  return static_cast<int>(cause & 0x3FF);
}
#else
constexpr int lowest_number = -1;  // SysTick

int active_interrupt() {
  int exception = 0;
  asm volatile("mrs %0, ipsr" : "=r"(exception));
  return exception - 16;
}
#endif

bool run_claims() {
  const int number = active_interrupt();
  bool claimed = false;
  for (size_t index = 0; index < claim_count; ++index) {
    if (claims[index].number != number) continue;
    claimed = true;
    claims[index].handler();
  }
  return claimed;
}

}  // namespace

extern "C" {

void vole_claim_late(int number, void (*handler)()) {
  vole_expect_interrupts();
  const vole::Lock lock;
  const size_t count = claim_count;
  for (size_t index = 0; index < count; ++index) {
    if (claims[index].number == number && claims[index].handler == handler) return;
  }
  if (number < lowest_number) vole::fatal("precompiled code cannot claim that exception");
  if (count == most_claims) vole::fatal("precompiled code has made more than eight claims of interrupts");
  claims[count] = {number, handler};
  __atomic_thread_fence(__ATOMIC_RELEASE);
  claim_count = count + 1;
}

// For an interrupt that has other handlers too.
void vole_run_late_claims() { run_claims(); }

// For one that has none.
void vole_require_late_claim() {
  if (!run_claims()) vole::fatal("an interrupt came that nothing claims");
}
}
