// A block that grows in small steps seldom moves, and one too large to copy changes its size in place.
// RUN: %each_chip { %run -target=$target -serial=uart %s | FileCheck %s --match-full-lines; }
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void* volatile seen;

static void* checked(void* memory) {
  seen = memory;
  if (seen == NULL) exit(1);
  return memory;
}

int main(void) {
  const size_t room = mallinfo().fordblks;

  // Each array is in the other's way.
  enum { length = 2000 };
  int* arrays[2] = {};
  int moves = 0;
  for (int index = 0; index < 2 * length; ++index) {
    int** array = &arrays[index % 2];
    const uintptr_t before = (uintptr_t)*array;
    *array = checked(realloc(*array, (index / 2 + 1) * sizeof(int)));
    (*array)[index / 2] = index;
    moves += (uintptr_t)*array != before;
  }
  int wrong = 0;
  for (int index = 0; index < 2 * length; ++index) wrong += arrays[index % 2][index / 2] != index;
  free(arrays[0]);
  free(arrays[1]);
  // CHECK: wrong 0, few moves 1
  printf("wrong %d, few moves %d\n", wrong, moves < 70);

  void* large = checked(malloc(room / 10 * 6));
  large = checked(realloc(large, room / 10 * 9));
  large = checked(realloc(large, room / 10 * 6));
  free(checked(malloc(room / 10 * 3)));
  free(large);
  // CHECK-NEXT: leaked 0
  printf("leaked %d\n", (int)(room - mallinfo().fordblks));
}
