// The usual leak check.
// RUN: %each_chip { %run -target=$target -serial=uart %s \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'; }
// CHECK: leaked 0
#include <stdio.h>
#include "FreeRTOS.h"
int main(void) {
  const size_t before = xPortGetFreeHeapSize();
  void* volatile p = pvPortMalloc(4000);
  vPortFree(p);
  printf("leaked %d\n", (int)(before - xPortGetFreeHeapSize()));
}
