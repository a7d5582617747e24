#include "library.h"

static int first_ticket = 40;
static int tickets[2];
static volatile int constructed;

__attribute__((constructor)) static void construct(void) { constructed += 100; }

#ifdef LATER
// Ahead of the others, so that they all move.
int newcomer(void) { return first_ticket * 7 + tickets[1]; }
int appended(void) { return 1; }
#endif

int next_ticket(void) {
  const int turn = ++tickets[first_ticket & 1];
  return constructed + first_ticket++ + turn;
}

int scale(int value) { return 2 * value; }
int scale_twice(int value) { return scale(scale(value)); }

#ifdef WIDER_RESULT
int64_t
#else
int
#endif
area(const struct Box* box) {
  return box->corner->x * box->corner->y;
}

struct Totals add_up(int a, int b, int c, int d, int e, int f, int g, int h, int64_t i, float j, double k,
                     float l, float m, float n, float o, float p, float q, float r) {
  const int whole[] = {a, b, c, d, e, f, g, h, (int)(i >> 32)};
  const double real[] = {j, k, l, m, n, o, p, q, r};
  struct Totals totals = {0, 0, 18};
  for (int at = 0; at < 9; at++) {
    totals.whole = totals.whole * 10 + whole[at];
    totals.real = totals.real * 10 + real[at];
  }
  return totals;
}
