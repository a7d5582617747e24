// The core's own operations: masking interrupts, sleeping, and telling a handler from a thread.
#pragma once

#ifdef __riscv
#include "arch/riscv/cpu.h"  // IWYU pragma: export
#else
#include "arch/cortex_m/cpu.h"  // IWYU pragma: export
#endif
