// Threads that preempt each other keep their own errno, thread-local variables and rounding mode. Atomic
// counters, the heap and static initialisers are shared safely.
//
// RUN: %each_target { %run -target=$target %s | FileCheck --match-full-lines --implicit-check-not="{{[^ ]}}" %s; }
// RUN: for target in pico pca10056 bl602; do \
// RUN:   %run -target=$target -serial=uart %s | FileCheck --implicit-check-not=failed %s || exit 1; done
// CHECK: counted 48 30000 30000 30000, initialised 1 time, interleaved
#include <errno.h>
#include <fenv.h>
#include <stdlib.h>
#include <unistd.h>

#include <atomic>

#include "../libc/Inputs/check.h"
#include "kernel/thread.h"

namespace {

constexpr int rounds = 10'000;

thread_local volatile int given = 7;
alignas(32) thread_local volatile uint64_t cleared;

std::atomic<uint8_t> count8;
std::atomic<uint16_t> count16;
std::atomic<uint32_t> count32;
std::atomic<uint64_t> count64;
std::atomic<int> finished;
std::atomic<int> initialisations;
std::atomic<int> switches;
volatile int last_runner;

// Long enough for the other threads to arrive meanwhile.
int slow_value() {
  usleep(2000);
  return ++initialisations;
}

// The RP2040's divider keeps its operands and results until they are read.
bool divides([[maybe_unused]] uint32_t dividend, [[maybe_unused]] uint32_t divisor) {
#ifdef VOLE_TAG_RP2040
  constexpr uintptr_t divider = 0xD0000060;
  vole::register_at(divider) = dividend;
  vole::register_at(divider + 4) = divisor;
  while ((vole::register_at(divider + 0x18) & 1) == 0) {
  }
  const uint32_t remainder = vole::register_at(divider + 0x14);
  return vole::register_at(divider + 0x10) * divisor + remainder == dividend;
#else
  return true;
#endif
}

void work(void* argument) {
  const int self = static_cast<int>(reinterpret_cast<uintptr_t>(argument));
  EXPECT(given == 7 && cleared == 0 && errno == 0);
  volatile auto address = reinterpret_cast<uintptr_t>(&cleared);
  EXPECT(address % 32 == 0);
  static const int once = slow_value();
  EXPECT(once == 1);

  given = self;
  cleared = uint64_t{1} << (32 + self);
  errno = 100 + self;
#if defined(__riscv_flen) || defined(__ARM_FP)
  const int rounding = self == 0 ? FE_UPWARD : self == 1 ? FE_DOWNWARD : FE_TOWARDZERO;
  fesetround(rounding);
#else
  const int rounding = fegetround();
#endif

  bool kept = true;
  for (int round = 0; round < rounds; ++round) {
    ++count8;
    ++count16;
    ++count32;
    count64 += 0xFFFFFFFF;
    if (last_runner != self) ++switches;
    last_runner = self;
    auto* cell = static_cast<volatile int*>(round % 16 == 0 ? malloc(sizeof(int)) : nullptr);
    if (cell != nullptr) *cell = self;
    kept = kept && given == self && cleared == uint64_t{1} << (32 + self) && fegetround() == rounding &&
           *static_cast<volatile int*>(&errno) == 100 + self && (cell == nullptr || *cell == self);
    kept = kept && divides(round * 977 + self, 3 + self);
    free(const_cast<int*>(cell));
  }
  EXPECT(kept);
  ++finished;
}

vole::Thread<2048> first;
vole::Thread<2048, VOLE_CORES - 1> second;

}  // namespace

int main() {
  vole::set_time_slice(vole::microseconds(37));
  first.start({}, work, reinterpret_cast<void*>(1));
  second.start({}, work, reinterpret_cast<void*>(2));
  work(nullptr);
  while (finished != 3) usleep(100);
  printf("counted %d %d %d %d, initialised %d time, %s\n", count8.load(), count16.load(),
         static_cast<int>(count32), count64 % 0xFFFFFFFF == 0 ? static_cast<int>(count64 / 0xFFFFFFFF) : -1,
         initialisations.load(), switches > 100 ? "interleaved" : "one after the other");
}
