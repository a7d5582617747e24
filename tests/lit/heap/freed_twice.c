// A second free of one block stops the program, and does not spoil the heap.
// RUN: %exit_with 2 %run -target=cortex-m-qemu %s 2>&1 | FileCheck %s
// CHECK: fatal error: memory was freed twice
#include <stdlib.h>

void* volatile blocks[3];

int main(void) {
  for (int i = 0; i < 3; i++) blocks[i] = malloc(40);
  free(blocks[0]);
  free(blocks[1]);
  free(blocks[1]);
}
