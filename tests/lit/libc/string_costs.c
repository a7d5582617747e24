// The fast RV32 routines take no more instructions than those of picolibc 1.8's release build, whose counts
// are the limits here, and no more code. A count runs from a routine's first instruction through its return.
//
// RUN: vole build -target=%S/Inputs/riscv-counting.json -opt=2 -o %t.elf %s
// RUN: %run -target=%S/Inputs/riscv-counting.json %t.elf | tee %t.counts | FileCheck %s
// CHECK: 9 within their limits
//
// RUN: llvm-nm -S -t d %t.elf | awk '$4 ~ /^(mem(cpy|set)|str(len|cpy|cmp))$/ { n++; bytes += $2 } \
// RUN:   END { print bytes, "bytes of code"; exit !(n == 5 && bytes <= 1192) }' >> %t.counts
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef void (*Routine)(void*, uintptr_t, size_t);

static _Alignas(16) char to[1040], from[1040];

__attribute__((naked)) static void nothing(void) { __asm__("ret"); }

__attribute__((noinline)) static uint32_t instructions_around(void* volatile routine, void* first,
                                                              uintptr_t second, size_t third) {
  uint32_t before, after;
  __asm__ volatile("csrr %0, minstret" : "=r"(before) : : "memory");
  ((Routine)routine)(first, second, third);
  __asm__ volatile("csrr %0, minstret" : "=r"(after) : : "memory");
  return after - before;
}

static int within(uint32_t limit, const char* name, void* routine, void* first, const void* second,
                  size_t third) {
  uint32_t count = instructions_around(routine, first, (uintptr_t)second, third) -
                   instructions_around(nothing, to, 0, 0) + 1;
  printf("%-24s %4u of %4u\n", name, (unsigned)count, (unsigned)limit);
  return count > 1 && count <= limit;
}

int main(void) {
  const void* fill = (void*)0x55;
  int count = within(665, "memcpy 1024", memcpy, to, from, 1024);
  // picolibc takes 5135.
  count += within(1800, "memcpy 1024, source + 1", memcpy, to, from + 1, 1024);
  count += within(44, "memcpy 16", memcpy, to, from, 16);
  count += within(401, "memset 1024", memset, to, fill, 1024);
  count += within(428, "memset 1024, start + 1", memset, to + 1, fill, 1024);
  count += within(23, "memset 16", memset, to, fill, 16);
  for (int i = 0; i < 255; i++) from[i] = (char)('a' + i % 26);
  count += within(464, "strlen 255", strlen, from, 0, 0);
  count += within(592, "strcpy 255", strcpy, to, from, 0);
  count += within(546, "strcmp 255", strcmp, to, from, 0);
  printf("%d within their limits\n", count);
}
