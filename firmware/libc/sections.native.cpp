// Gives their first values to the sections that a user's linker script places in RAM. The build links this
// file, and writes its table, only if there are any (src/build/sections.cpp).
#include <stddef.h>
#include <string.h>

namespace {

struct Copy {
  const char* from;
  char* to;
  size_t bytes;
};

}  // namespace

extern "C" {

extern const Copy vole_copies_start[], vole_copies_end[];

void vole_copy_sections() {
  for (const Copy* copy = vole_copies_start; copy != vole_copies_end; ++copy)
    memcpy(copy->to, copy->from, copy->bytes);
}
}

// This runs before every constructor.
[[gnu::used, gnu::section(".preinit_array")]] static void (*const first)() = vole_copy_sections;
