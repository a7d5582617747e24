// The board's pins, for drivers. A chip's file that asked for "board.h" itself would get the one beside it,
// even where a target brings its own.
#pragma once

#include "board.h"  // IWYU pragma: export
