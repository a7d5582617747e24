// lint: -Itests/lit/cgo/Inputs/package/include
#include "shared.h"

int from_cxx() { return LEVEL; }
