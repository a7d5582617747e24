// Each tuned routine, in its small and its fast form, at every alignment and every length up to 300. Whole
// buffers are compared with a byte-by-byte model, so the bytes around the operands are guards.
//
// RUN: %each_target { %run -target=$target %s | FileCheck %s; }
// RUN: for target in cortex-m0-qemu cortex-m-qemu riscv-qemu; do \
// RUN:   %run -target=$target -opt=2 %s | FileCheck %s || exit 1; done
// CHECK: memcpy 4816, memmove 30100, memset 2408, strlen 2408, strcpy 9632, strcmp 38432
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { longest = 300, margin = 16, words = (longest + 3 * margin) / 4, size = words * 4 };

typedef union {
  uint8_t bytes[size];
  uint32_t words[words];
} Buffer;

static Buffer source, actual;
static volatile Buffer expected;

// Calls through these are opaque to the compiler.
static void* (*volatile copy)(void*, const void*, size_t) = memcpy;
static void* (*volatile move)(void*, const void*, size_t) = memmove;
static void* (*volatile set)(void*, int, size_t) = memset;
static size_t (*volatile length_of)(const char*) = strlen;
static char* (*volatile copy_string)(char*, const char*) = strcpy;
static int (*volatile compare)(const char*, const char*) = strcmp;

static uint32_t next_random(void) {
  static uint32_t state = 1;
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

// No byte is zero. Text is ASCII or not, since the word-wise search for a zero treats them differently.
static void scramble(uint32_t mask) {
  for (int i = 0; i < words; i++) {
    source.words[i] = (next_random() & mask) | 0x01010101;
    expected.words[i] = actual.words[i] = ~source.words[i] | 0x02020202;
  }
}

static int passed(const char* name, int holds, int length, int to, int from) {
  for (int i = 0; i < words; i++) holds &= actual.words[i] == expected.words[i];
  if (holds) return 1;
  printf("%s fails for length %d, to %d, from %d\n", name, length, to, from);
  exit(1);
}

static int try_memcpy(int length, int to, int from) {
  scramble(~0u);
  for (int i = 0; i < length; i++) expected.bytes[to + i] = source.bytes[from + i];
  return passed("memcpy", copy(actual.bytes + to, source.bytes + from, length) == actual.bytes + to, length,
                to, from);
}

static int try_memmove(int length, int to, int from) {
  scramble(~0u);
  for (int i = 0; i < length; i++) expected.bytes[to + i] = actual.bytes[from + i];
  return passed("memmove", move(actual.bytes + to, actual.bytes + from, length) == actual.bytes + to, length,
                to, from);
}

static int try_memset(int length, int to, int value) {
  scramble(~0u);
  for (int i = 0; i < length; i++) expected.bytes[to + i] = (uint8_t)value;
  return passed("memset", set(actual.bytes + to, value, length) == actual.bytes + to, length, to, value);
}

static char* make_text(int length, int from, uint32_t mask) {
  scramble(mask);
  source.bytes[from + length] = 0;
  return (char*)source.bytes + from;
}

static int try_strcpy(int length, int to, int from, uint32_t mask) {
  char* text = make_text(length, from, mask);
  char* place = (char*)actual.bytes + to;
  for (int i = 0; i <= length; i++) expected.bytes[to + i] = text[i];
  return passed("strcpy", copy_string(place, text) == place, length, to, from);
}

// Equal, then differing in the last byte, in any byte, and in length. Bytes past the ends differ.
static int try_strcmp(int length, int to, int from, uint32_t mask) {
  char* text = make_text(length, from, mask);
  char* other = (char*)actual.bytes + to;
  for (int i = 0; i <= length; i++) expected.bytes[to + i] = other[i] = text[i];
  int count = passed("strcmp", compare(text, other) == 0, length, to, from);
  for (int kind = 0; kind < 3; kind++) {
    if (length == 0) break;
    int index = kind == 0 ? length - 1 : (int)(next_random() % length);
    uint8_t byte = text[index];
    uint8_t changed = kind == 2 ? 0 : byte ^ 0x80;
    other[index] = (char)changed;
    int sign = byte > changed ? 1 : -1;
    int holds = compare(text, other) * sign > 0 && compare(other, text) * sign < 0;
    other[index] = (char)byte;
    count += passed("strcmp", holds, length, to, from);
  }
  return count;
}

int main(void) {
  static const uint32_t masks[] = {0x7F7F7F7F, ~0u};
  int copies = 0, moves = 0, sets = 0, lengths = 0, string_copies = 0, comparisons = 0;
  for (int length = 0; length <= longest; length++) {
    for (int to = margin; to < margin + 4; to++) {
      for (int distance = -12; distance <= 12; distance++) moves += try_memmove(length, to, to + distance);
      for (int from = margin; from < margin + 4; from++) copies += try_memcpy(length, to, from);
      sets += try_memset(length, to, 0) + try_memset(length, to, 0x1234A5);
      for (int kind = 0; kind < 2; kind++) {
        lengths +=
            passed("strlen", length_of(make_text(length, to, masks[kind])) == (size_t)length, length, to, to);
        for (int from = margin; from < margin + 4; from++) {
          string_copies += try_strcpy(length, to, from, masks[kind]);
          comparisons += try_strcmp(length, to, from, masks[kind]);
        }
      }
    }
  }
  printf("memcpy %d, memmove %d, memset %d, strlen %d, strcpy %d, strcmp %d\n", copies, moves, sets, lengths,
         string_copies, comparisons);
}
