// Needs only putchar, so that it runs under any toolchain.
#include "library.h"

int putchar(int character);

static void digits(unsigned number) {
  if (number >= 10) digits(number / 10);
  putchar('0' + number % 10);
}

static void show(const char* name, int number) {
  while (*name) putchar(*name++);
  digits(number);
}

#ifdef PATCH
int rom_unpatched_scale(int value);
int scale(int value) { return rom_unpatched_scale(value) + 1; }
#endif

int main(void) {
  struct Point corner = {6, 7};
  const struct Box box = {&corner, 1};
  int (*volatile through_pointer)(void) = next_ticket;
  const struct Totals totals = add_up(1, 2, 3, 4, 5, 6, 7, 8, 9LL << 32, 9, 8, 7, 6, 5, 4, 3, 2, 1);
  show("tickets ", next_ticket());
  show(" ", through_pointer());
  show(", area ", area(&box));
  show(", arguments ", (int)totals.whole);
  show(" ", (int)totals.real);
  show(", scaled ", scale(10));
  show(" ", scale_twice(10));
  putchar('\n');
  return 0;
}
