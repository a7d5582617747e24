// In the ROM: its start-up.
#include "rom/identity.h"

using rom_lib::Word;
using Constructor = void (*)();

extern "C" {

extern const Word rom_lib_data_image[];
extern Word rom_lib_data_start[], rom_lib_data_end[], rom_lib_bss_start[], rom_lib_bss_end[];
extern const Constructor rom_lib_constructors_start[], rom_lib_constructors_end[];

// Volatile, so that these do not become calls of memcpy and memset, which may be routed through this data.
void rom_lib_set_up_data() {
  const Word* from = rom_lib_data_image;
  for (volatile Word* to = rom_lib_data_start; to < rom_lib_data_end; ++to) *to = *from++;
  for (volatile Word* to = rom_lib_bss_start; to < rom_lib_bss_end; ++to) *to = 0;
}

void rom_lib_construct() {
  for (const Constructor* next = rom_lib_constructors_start; next < rom_lib_constructors_end; ++next)
    (*next)();
}

// For code that enters by the table alone. The wrappers have their own, which checks the ROM first.
int rom_lib_init() {
  rom_lib_set_up_data();
  rom_lib_construct();
  return 1;
}

// What a reserved slot leads to.
void rom_lib_reserved() { __builtin_trap(); }
}
