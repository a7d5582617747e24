// Overflowing a stack, by small frames or by one that would jump a guard, and a CPU fault stop with a
// message. RUN: for n in 0 1 2 3 4; do printf '#define CASE %%d\n#include "%s"\n' $n > %t.$n.cpp; done RUN:
// %each_target { %exit_with 2 %run -target=$target %t.0.cpp | FileCheck %s --check-prefix=MAIN; } RUN:
// %exit_with 2 %run -target=cortex-m-qemu %t.1.cpp | FileCheck %s --check-prefix=MAIN RUN: %exit_with 2 %run
// -target=cortex-m-qemu %t.2.cpp | FileCheck %s --check-prefix=THREAD RUN: %exit_with 2 %run
// -target=riscv-qemu %t.3.cpp | FileCheck %s --check-prefix=THREAD RUN: %exit_with 2 %run
// -target=cortex-m-qemu %t.4.cpp | FileCheck %s --check-prefix=FAULT RUN: %exit_with 2 %run
// -target=riscv-qemu %t.4.cpp | FileCheck %s --check-prefix=FAULT MAIN: fatal error: stack overflow{{$}}
// THREAD: fatal error: stack overflow in thread motor{{$}}
// FAULT: fatal error: hard fault at 0x{{0*[1-9a-f][0-9a-f]+$}}
#include "kernel/thread.h"

#ifndef CASE
#define CASE 0
#endif

namespace {

template <int Bytes>
[[gnu::noinline]] int descend(int depth) {
  volatile char frame[Bytes];
  frame[0] = static_cast<char>(depth);
  return depth < 0 ? 0 : descend<Bytes>(depth + 1) + frame[0];
}

vole::Thread<1024> thread;

}  // namespace

int main() {
  if (CASE == 0) return descend<40>(0);
  if (CASE == 1) return descend<30000>(0);
  if (CASE == 2) thread.start({.priority = 1, .name = "motor"}, [](void* /*unused*/) { descend<40>(0); });
  if (CASE == 3) thread.start({.priority = 1, .name = "motor"}, [](void* /*unused*/) { descend<30000>(0); });
  if (CASE == 4) __builtin_trap();
}
