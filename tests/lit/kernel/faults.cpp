// Overflowing a stack, by small frames or by one that would jump a guard, and a CPU fault stop with a message.
// RUN: %each_target { echo 0 | %exit_with 2 %run -target=$target %s | FileCheck %s --check-prefix=MAIN; }
// RUN: echo 1 | %exit_with 2 %run -target=cortex-m-qemu %s | FileCheck %s --check-prefix=MAIN
// RUN: echo 2 | %exit_with 2 %run -target=cortex-m-qemu %s | FileCheck %s --check-prefix=THREAD
// RUN: echo 3 | %exit_with 2 %run -target=riscv-qemu %s | FileCheck %s --check-prefix=THREAD
// RUN: echo 4 | %exit_with 2 %run -target=cortex-m-qemu %s | FileCheck %s --check-prefix=FAULT
// RUN: echo 4 | %exit_with 2 %run -target=riscv-qemu %s | FileCheck %s --check-prefix=FAULT
// MAIN: fatal error: stack overflow in thread main{{$}}
// THREAD: fatal error: stack overflow in thread motor{{$}}
// FAULT: fatal error: hard fault at 0x{{0*[1-9a-f][0-9a-f]+$}}
#include "kernel/thread.h"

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
  int which = -1;
  while (which < 0) which = vole_console_read();
  which -= '0';
  if (which == 0) return descend<40>(0);
  if (which == 1) return descend<30000>(0);
  if (which == 2) thread.start({.priority = 1, .name = "motor"}, [](void* /*unused*/) { descend<40>(0); });
  if (which == 3) thread.start({.priority = 1, .name = "motor"}, [](void* /*unused*/) { descend<30000>(0); });
  if (which == 4) __builtin_trap();
}
