#pragma once

#include "kernel/mutex.h"

namespace vole {

// In a program with threads and a collector, a thread holds this through an ordinary allocation or a
// collection, and runs only the heap's code meanwhile.
// C's heap in a program with no collector needs no mutex.
constinit inline KernelMutex heap_mutex;

}  // namespace vole
