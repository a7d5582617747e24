// lint: -Itests/lit/cgo/Inputs/package/include -DLEVEL=1
#include "shared.h"

int from_cxx() { return LEVEL; }
