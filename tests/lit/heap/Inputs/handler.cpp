// Tells the kernel that the program has interrupt handlers of its own.
#include "kernel/system.h"

[[gnu::constructor]] static void expect_interrupts() { vole_expect_interrupts(); }
