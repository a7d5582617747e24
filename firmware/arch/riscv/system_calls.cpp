// Serves `ecall`: the number is in a7, as Linux counts, and a failure is a negative errno.
#include "platform.h"

extern "C" long vole_system_call() { return -38; }
