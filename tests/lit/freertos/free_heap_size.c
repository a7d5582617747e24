// The usual check for a leak.
// RUN: %on_chips %s
// CHECK: leaked 0
#include <stdio.h>
#include "FreeRTOS.h"
int main(void) {
  const size_t before = xPortGetFreeHeapSize();
  void* volatile p = pvPortMalloc(4000);
  vPortFree(p);
  printf("leaked %d\n", (int)(before - xPortGetFreeHeapSize()));
}
