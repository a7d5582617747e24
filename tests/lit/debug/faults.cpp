// Backtraces from faults where the return address is not on the stack, or the stack is not the main one.

// clang-format off
// RUN: for target in pico pca10056 bl602; do echo $target >&2; \
// RUN:   vole build -target=$target -serial=uart -o %t.elf %s && \
// RUN:   for how in p l t f; do printf $how | %exit_with 2 %run -target=$target %t.elf 2>&1 || exit 1; done | \
// RUN:     FileCheck %s || exit 1; done
// clang-format on

#include <stdio.h>
#include <string.h>

#include "kernel/thread.h"

namespace {

char* volatile nowhere = reinterpret_cast<char*>(0xF0000000);
volatile float scale = 1.5F;
volatile size_t count = 3;
vole::Thread<1024> motor;

// CHECK: hard fault at 0xf0000000
// CHECK: call_nowhere()
// CHECK-NEXT: faults.cpp:[[@LINE+4]]
// CHECK-NEXT: main
[[gnu::noinline]] void call_nowhere() {
  puts("calling");
  reinterpret_cast<void (*)()>(nowhere + 1)();
  puts("back");
}

// CHECK: hard fault
// CHECK: clear_nowhere()
// CHECK-NEXT: faults.cpp:[[@LINE+3]]
// CHECK-NEXT: main
[[gnu::noinline]] void clear_nowhere() {
  memset(nowhere, 0, count);
  puts("cleared");
}

// CHECK: hard fault at 0x{{.*}} in thread motor
// CHECK: steer(void*)
// CHECK-NEXT: faults.cpp:[[@LINE+2]]
void steer(void* /*unused*/) {
  clear_nowhere();
  puts("steered");
}

// The core stacks the FPU's registers too, and this frame has no fixed size.
// CHECK: hard fault
// CHECK: scale_nowhere()
// CHECK-NEXT: faults.cpp:[[@LINE+6]]
// CHECK-NEXT: main
[[gnu::noinline]] void scale_nowhere() {
  auto* text = static_cast<char*>(__builtin_alloca(count));
  text[0] = 0;
  puts(text);
  *reinterpret_cast<volatile float*>(nowhere) = scale * scale;
  puts("scaled");
}

}  // namespace

int main() {
  const int how = getchar();
  if (how == 'p') call_nowhere();
  if (how == 'l') clear_nowhere();
  if (how == 't') motor.start({.priority = 1, .name = "motor"}, steer);
  if (how == 'f') scale_nowhere();
  puts("alive");
  return 0;
}
