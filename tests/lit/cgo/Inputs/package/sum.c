#include "_cgo_export.h"

int from_c(void) { return LEVEL; }

int sum_of_three(int source) {
  volatile int values[3];
  for (int i = 0; i < 3; ++i) values[i] = next_value(source);
  return values[0] + values[1] + values[2];
}
