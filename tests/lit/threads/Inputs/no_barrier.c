// Takes the place of the kernel's write barrier, to show that a test depends on it.
#include <stddef.h>

void vole_write_barrier(const void* address, size_t bytes) {
  (void)address;
  (void)bytes;
}
