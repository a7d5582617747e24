// Linked without the kernel, the same C library runs under qemu-riscv32, where Linux serves its ecalls.
//
// RUN: echo 20 | %exit_with 5 %run -target=riscv-qemu %s > %t.kernel
// RUN: vole build -target=%S/Inputs/riscv-linux.json -o %t.elf %s && chmod +x %t.elf
// RUN: echo 20 | %exit_with 5 qemu-riscv32 %t.elf > %t.linux
// RUN: cmp %t.kernel %t.linux && FileCheck %s < %t.linux
// RUN: llvm-nm %t.elf | lacks 'vole_(trap_entry|system_call|start|boot)'
// CHECK: 20! is 2432902008176640000, about 2.43e+18
#include <stdio.h>

int main(void) {
  int count = 0;
  if (scanf("%d", &count) != 1) return 1;
  long long product = 1;
  for (int factor = 2; factor <= count; factor++) product *= factor;
  printf("%d! is %lld, about %.3g\n", count, product, (double)product);
  return 5;
}
