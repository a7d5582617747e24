// The tests' library. Macros select its later versions.
#pragma once

#include <stdint.h>

struct Point {
#ifdef SWAPPED_MEMBERS
  int16_t y, x;
#else
  int16_t x, y;
#endif
};

struct Box {
  struct Point* corner;
  unsigned visible : 1;
};

struct Totals {
  int64_t whole;
  double real;
  int count;
};

int next_ticket(void);
int scale(int value);
int scale_twice(int value);
#ifdef WIDER_RESULT
int64_t area(const struct Box* box);
#else
int area(const struct Box* box);
#endif
// Fills every argument register of every CPU, and some of the stack.
struct Totals add_up(int a, int b, int c, int d, int e, int f, int g, int h, int64_t i, float j, double k,
                     float l, float m, float n, float o, float p, float q, float r);
int newcomer(void);
