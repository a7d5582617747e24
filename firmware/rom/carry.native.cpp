// In a program built with -rom-in-ram: copies the library to where it was linked to run.
#include "rom/start.h"

extern "C" const rom_lib::Word rom_lib_carried[], rom_lib_carried_end[];

void rom_lib_load() {
  auto* to = rom_lib::at<volatile rom_lib::Word>(rom_lib_expected.interface.code_start);
  for (const rom_lib::Word* from = rom_lib_carried; from < rom_lib_carried_end; ++from) *to++ = *from;
  // Instructions may be fetched by another path than the one that wrote them.
#ifdef __riscv
  asm volatile(".option push\n.option arch, +zifencei\nfence.i\n.option pop" : : : "memory");
#else
  asm volatile("dsb\nisb" : : : "memory");
#endif
}
