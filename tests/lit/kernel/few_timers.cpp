// A program with one task keeps its timers in a plain list. They end in order, wherever they join or leave it.
// RUN: %run -target=cortex-m0-qemu %s | FileCheck %s --match-full-lines
#include <stdio.h>

#include "kernel/combine.h"

// CHECK: 0 1 1 2 2 0 all
int main() {
  const auto after = [](int count) { return vole::sleep(vole::milliseconds(count)); };
  constexpr int delays[][3] = {{1, 2, 3}, {2, 1, 3}, {3, 1, 2}, {2, 3, 1}, {3, 2, 1}, {1, 3, 2}};
  for (const auto& each : delays) {
    const auto first = vole::block(vole::select(after(each[0]), after(each[1]), after(each[2])));
    printf("%d ", static_cast<int>(first.index()));
  }
  const vole::Duration start = vole::now();
  vole::block(vole::join(after(2), after(3), after(1)));
  puts(vole::now() - start >= vole::milliseconds(3) ? "all" : "early");
}
