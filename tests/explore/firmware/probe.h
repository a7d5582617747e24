// The firmware's side of protocol.h, for scenarios in C++ and in Go.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "protocol.h"

extern "C" {

void explore_write(vole::explore::Register which, uint32_t value);
uint32_t explore_read(vole::explore::Register which);

// Enables the probe's interrupt on core 0, as the most urgent one.
void explore_enable_cuts();
// For a thread on core 1. Sleeps without the kernel's help, so that it can go on even while core 0 holds the
// kernel's lock. Returns the index of the intrusion to run.
unsigned explore_wait_on_other_core();

// The address below which goroutines share the main stack, less this one.
int explore_boundary_from(const char* address);

// Each harness provides this. The handler calls it, with `in_handler` or `in_thread`.
void explore_intrude(unsigned intrusion, uint32_t context);
}
