// The longest malloc and free, with 100 KB live in blocks of up to 1 KiB that are replaced at random. Each
// time includes one reading of the clock.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t vole_now_ns(void);

enum { live_bytes = 100000, most_blocks = 2000, replacements = 5000 };

static void* volatile blocks[most_blocks];
static uint16_t sizes[most_blocks];
static uint32_t longest_malloc, longest_free;

static uint32_t random_below(uint32_t limit) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 16) * limit >> 16;
}

static void note_time(uint64_t start, uint32_t* longest) {
  const uint32_t took = vole_now_ns() - start;
  if (took > *longest) *longest = took;
}

int main(void) {
  uint32_t live = 0;
  uint32_t count = 0;
  vole_now_ns();  // The first reading starts the clock.
  for (int freed = 0; freed < replacements;) {
    if (live < live_bytes && count < most_blocks) {
      sizes[count] = 1 + random_below(16 << random_below(7));
      const uint64_t start = vole_now_ns();
      blocks[count] = malloc(sizes[count]);
      note_time(start, &longest_malloc);
      if (blocks[count] == NULL) return 1;
      live += sizes[count++];
    } else {
      const uint32_t victim = random_below(count--);
      const uint64_t start = vole_now_ns();
      free(blocks[victim]);
      note_time(start, &longest_free);
      live -= sizes[victim];
      sizes[victim] = sizes[count];
      blocks[victim] = blocks[count];
      freed++;
    }
  }
  printf("longest malloc: %d µs\n", (int)(longest_malloc + 999) / 1000);
  printf("longest free: %d µs\n", (int)(longest_free + 999) / 1000);
}
