// One timer of each ARM board, in the modes that raise an alarm.
#pragma once

#include "sim/board/machine.h"

namespace vole::sim {

void add_stellaris_timer(Machine& board);
void add_nrf51_timer(Machine& board);
void add_cmsdk_timer(Machine& board);

}  // namespace vole::sim
