// Standard input reaches the console, its output and the exit status come back, and nothing else is printed.
// A mistake is reported with its line.

// clang-format off
// RUN: vole build -target=pico -serial=uart -o %t.elf %s
// RUN: printf 'some words.' | %exit_with 10 %run -target=pico %t.elf 2>&1 | FileCheck --match-full-lines %s
// RUN: %each_target { printf 'some words.' | %exit_with 10 %run -simulate -target=$target %s 2>&1 | FileCheck --match-full-lines %s; }
// CHECK: SOME WORDS

// RUN: printf '!' | %exit_with 1 %run -target=pico %s 2>&1 | FileCheck --check-prefix=MISTAKE %s
// clang-format on

#include <ctype.h>
#include <stdio.h>

int main(void) {
  int count = 0;
  for (int c = getchar(); c != '.'; c = getchar(), ++count) {
    if (c == '!') *(volatile unsigned*)0x4000e000 = 1 << 11;
    // MISTAKE: error: PIO1.CTRL (0x50300000) is written while RESETS holds its block in reset
    // MISTAKE-NEXT: at main ({{.*}}console.c:[[@LINE+1]])
    if (c == '!') *(volatile unsigned*)0x50300000 = 1;
    putchar(toupper(c));
  }
  putchar('\n');
  return count;
}
