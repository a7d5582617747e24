#include <string.h>

#include "platform.h"

extern "C" {

// From the linker script. The address of vole_tls_align is a plain number.
extern char vole_data_image[], vole_tls_start[], vole_tls_end[], vole_tls_align[], vole_main_thread_pointer[];

size_t vole_tls_size() {
  return vole_tls_end - vole_tls_start + reinterpret_cast<size_t>(vole_tls_align) - 1;
}

void* vole_tls_init(void* block) {
  char* start = __builtin_align_up(static_cast<char*>(block), reinterpret_cast<size_t>(vole_tls_align));
  size_t initialised = vole_data_end - vole_tls_start;
  memcpy(start, vole_data_image + (vole_tls_start - vole_data_start), initialised);
  memset(start + initialised, 0, vole_tls_end - vole_data_end);
  return start - (vole_tls_start - vole_main_thread_pointer);
}
}
