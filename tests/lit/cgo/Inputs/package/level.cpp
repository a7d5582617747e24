#include "shared.h"

int from_cxx() { return LEVEL; }
