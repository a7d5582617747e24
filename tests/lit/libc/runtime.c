// What a C program may expect of its runtime, on every CPU.
//
// RUN: %each_target { echo "41 word" | %exit_with 37 %run -target=$target %s | FileCheck --match-full-lines --implicit-check-not="{{[^ ]}}" %s; }
// CHECK: constructor 101
// CHECK: constructor 200
// CHECK: 42 word 0.125 -9000000000
// CHECK: to stderr
// CHECK: atexit
// CHECK: destructor
#define _DEFAULT_SOURCE
#include <errno.h>
#include <fenv.h>
#include <ieeefp.h>
#include <malloc.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "Inputs/check.h"

__attribute__((constructor(200))) static void late(void) { puts("constructor 200"); }
__attribute__((constructor(101))) static void early(void) { puts("constructor 101"); }
__attribute__((destructor)) static void last(void) { puts("destructor"); }
static void at_exit(void) { puts("atexit"); }

static void* volatile kept;

static void try_heap(void) {
  char* text = malloc(5);
  strcpy(text, "vole");
  kept = text = realloc(text, 3000);
  EXPECT(strcmp(text, "vole") == 0 && malloc_usable_size(text) >= 3000);
  memset(text, 0xFF, 3000);
  free(text);
  volatile char* zeros = kept = calloc(30, 100);
  for (int i = 0; i < 3000; i++) EXPECT(zeros[i] == 0);
  free(kept);
  kept = aligned_alloc(256, 512);
  EXPECT(kept != NULL && (uintptr_t)kept % 256 == 0);
  free(kept);
  free(NULL);
  const size_t used = mallinfo().uordblks;
  kept = malloc(1000);
  EXPECT(mallinfo().uordblks >= used + 1000);
  free(kept);

  // Far more in all than the smallest target has.
  for (int i = 0; i < 200; i++) {
    EXPECT((kept = malloc(2000)) != NULL);
    free(kept);
  }
  volatile size_t huge = 0x7FFFFFF0;
  EXPECT((kept = malloc(huge)) == NULL && errno == ENOMEM);
  EXPECT((kept = malloc(huge * 2 + 31)) == NULL && (kept = calloc(huge, 4)) == NULL);
}

static int64_t microseconds(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return now.tv_sec * 1000000 + now.tv_usec;
}

static void try_time(void) {
  int64_t start = microseconds();
  clock_t ticks = clock();
  struct timespec delay = {2, 500000000};
  EXPECT(nanosleep(&delay, NULL) == 0 && usleep(1000) == 0);
  int64_t passed = microseconds() - start;
  EXPECT(passed >= 2501000 && passed < 2600000);
  EXPECT((clock() - ticks) * 2 / CLOCKS_PER_SEC == 5 && time(NULL) >= 2);
  delay.tv_nsec = 1000000000;
  EXPECT(nanosleep(&delay, NULL) == -1 && errno == EINVAL);

  const struct timeval date = {4102444799, 900000};
  EXPECT(settimeofday(&date, NULL) == 0 && usleep(200000) == 0);
  const time_t now = time(NULL);
  EXPECT(now == 4102444800 && gmtime(&now)->tm_year == 200);
  EXPECT(clock_gettime(CLOCK_MONOTONIC, &delay) == 0 && delay.tv_sec < 10);
  EXPECT(clock_settime(CLOCK_MONOTONIC, &delay) == -1 && errno == EINVAL);
}

static jmp_buf place;
static volatile float one = 1, three = 3, zero = 0;

__attribute__((noinline)) static void leap(int depth) {
  // Keeps the callee-saved registers busy, so that longjmp has to restore them.
  float mine = three * (float)depth;
  if (depth == 0) longjmp(place, 0);
  leap(depth - 1);
  zero = mine;
}

__attribute__((noinline)) static int jump(void) {
  if (setjmp(place) == 1) return 1;
  leap(5);
  return 0;
}

static void try_jumps(void) {
  float held = one / three;
  EXPECT(jump() == 1 && held == one / three);
}

#define TRY_ATOMIC(Type)                                                                        \
  {                                                                                             \
    static volatile _Atomic Type cell = (Type) - 1;                                             \
    Type wrong = 9;                                                                             \
    EXPECT(atomic_fetch_add(&cell, 3) == (Type) - 1 && atomic_fetch_or(&cell, 4) == 2);         \
    EXPECT(!atomic_compare_exchange_strong(&cell, &wrong, 1) && wrong == 6);                    \
    EXPECT(atomic_compare_exchange_strong(&cell, &wrong, 5) && atomic_exchange(&cell, 7) == 5); \
    EXPECT(atomic_fetch_sub(&cell, 8) == 7 && atomic_load(&cell) == (Type) - 1);                \
  }

static void try_atomics(void) {
  TRY_ATOMIC(uint8_t);
  TRY_ATOMIC(uint16_t);
  TRY_ATOMIC(uint32_t);
  TRY_ATOMIC(uint64_t);

  typedef struct {
    int parts[5];
  } Wide;
  static _Atomic Wide wide;
  Wide first = {{1, 2, 3, 4, 5}}, seen = {{1, 2, 3, 4, 0}}, second = {{6, 7, 8, 9, 10}};
#pragma clang diagnostic ignored "-Watomic-alignment"
  atomic_store(&wide, first);
  EXPECT(!atomic_compare_exchange_strong(&wide, &seen, second) && seen.parts[4] == 5);
  EXPECT(atomic_compare_exchange_strong(&wide, &seen, second) && !atomic_is_lock_free(&wide));
  seen = atomic_exchange(&wide, first);
  second = atomic_load(&wide);
  EXPECT(seen.parts[4] == 10 && second.parts[4] == 5);
}

static void try_floating_point(void) {
  EXPECT(fpgetround() == FP_RN && fpsetmask(FP_X_INV) == 0 && fpgetmask() == 0);
#if defined(__riscv_flen) || defined(__ARM_FP)
  volatile float up, down, result;
  EXPECT(fpsetround(FP_RP) == FP_RN && fegetround() == FE_UPWARD);
  up = one / three;
  EXPECT(fesetround(FE_DOWNWARD) == 0 && fpgetround() == FP_RM);
  down = one / three;
  EXPECT(up > down && fpsetround(FP_RZ) == FP_RM && fpsetround(FP_RN) == FP_RZ && fpsetround(7) == -1);
  EXPECT(fpsetsticky(0) == FP_X_IMP && fpgetsticky() == 0);
  result = one / zero;
  EXPECT(result > 1e30f && fpgetsticky() == FP_X_DX && fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO);
  EXPECT(fpsetsticky(FP_X_OFL | FP_X_INV) == FP_X_DX &&
         fetestexcept(FE_ALL_EXCEPT) == (FE_OVERFLOW | FE_INVALID));
#else
  EXPECT(fpsetround(FP_RP) == -1);
#endif
}

static void try_system_calls(void) {
  EXPECT(syscall(9999) == -1 && errno == ENOSYS);
  EXPECT(write(7, "x", 1) == -1 && errno == EBADF);
  EXPECT(fopen("file", "r") == NULL && errno == ENOENT);
  EXPECT(rename("file", "other") == -1 && errno == ENOENT);
  char entropy[8];
  EXPECT(getentropy(entropy, sizeof entropy) == -1 && errno == ENOSYS);
#ifdef __riscv
  // Linux's own number for ENOSYS, and no other register changes.
  register long result __asm__("a0") = 0;
  register long other __asm__("a1") = 77;
  register long number __asm__("a7") = 9999;
  __asm__ volatile("ecall" : "+r"(result), "+r"(other), "+r"(number));
  long after[] = {result, other, number};
  EXPECT(after[0] == -38 && after[1] == 77 && after[2] == 9999);
#endif
}

int main(void) {
  atexit(at_exit);
  try_heap();
  try_time();
  try_jumps();
  try_atomics();
  try_floating_point();
  try_system_calls();
  int number = 0;
  char word[8];
  EXPECT(scanf("%d %7s", &number, word) == 2);
  printf("%d %s %g %lld\n", number + 1, word, 0.125, -9000000000LL);
  fputs("to stderr\n", stderr);
  return 37;
}
