// Before it fails, malloc finds a block that fits behind any number that are slightly too small.
// RUN: %run -target=pico -serial=uart %s | FileCheck %s --match-full-lines
#include <stdio.h>
#include <stdlib.h>

void* volatile blocks[8];
void* volatile last;

int main(void) {
  for (int i = 0; i < 8; i++) {
    blocks[i] = malloc(i == 0 ? 1200 : 1030);
    last = malloc(8);
  }
  for (int bytes = 65536; bytes >= 8; bytes /= 2) {
    do last = malloc(bytes);
    while (last != NULL);
  }
  for (int i = 0; i < 8; i++) free(blocks[i]);
  last = malloc(1200);
  // CHECK: found 1
  printf("found %d\n", last != NULL);
  last = malloc(1200);
  // CHECK-NEXT: found another 0
  printf("found another %d\n", last != NULL);
}
