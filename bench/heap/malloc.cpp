// The longest malloc and free, with 100 KB live in blocks of up to 1 KiB that are replaced at random. Each
// time includes one reading of the clock.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernel/time.h"

namespace {

constexpr uint32_t live_bytes = 100'000;
constexpr uint32_t most_blocks = 2000;
constexpr int replacements = 5000;

void* volatile blocks[most_blocks];
uint16_t sizes[most_blocks];
int64_t longest_malloc = 0;
int64_t longest_free = 0;

uint32_t random_below(uint32_t limit) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 16) * limit >> 16;
}

void note_time(vole::Duration start, int64_t& longest) {
  const int64_t took = (vole::now() - start).nanoseconds;
  if (took > longest) longest = took;
}

}  // namespace

int main() {
  uint32_t live = 0;
  uint32_t count = 0;
  vole::now();  // The first reading starts the clock.
  for (int freed = 0; freed < replacements;) {
    if (live < live_bytes && count < most_blocks) {
      sizes[count] = 1 + random_below(16 << random_below(7));
      const vole::Duration start = vole::now();
      blocks[count] = malloc(sizes[count]);
      note_time(start, longest_malloc);
      if (blocks[count] == nullptr) return 1;
      live += sizes[count++];
    } else {
      const uint32_t victim = random_below(count--);
      const vole::Duration start = vole::now();
      free(blocks[victim]);
      note_time(start, longest_free);
      live -= sizes[victim];
      sizes[victim] = sizes[count];
      blocks[victim] = blocks[count];
      freed++;
    }
  }
  printf("longest malloc: %d µs\n", static_cast<int>(longest_malloc + 999) / 1000);
  printf("longest free: %d µs\n", static_cast<int>(longest_free + 999) / 1000);
}
