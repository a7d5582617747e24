// In a program that Vole builds: what the kernel lends to a library in ROM.
#include "platform.h"
#include "rom/start.h"

void rom_lib_write(const char* bytes, rom_lib::Size count) { vole_console_write(bytes, count); }
void rom_lib_exit(int status) { vole_exit(status); }

// From the build, as its address.
extern "C" char vole_stack_guard_log2[];

namespace vole {

// On Cortex-M, the guard under the main stack must stop short of the ROM's ranges.
uint32_t main_guard_log2_bytes() { return reinterpret_cast<uintptr_t>(vole_stack_guard_log2); }

}  // namespace vole
