#pragma once

#include "sim/core/bits.h"

// Where 32-bit Thumb instructions name their registers.
namespace vole::sim::arm {

constexpr unsigned rn(uint32_t op) { return bits(op, 19, 16); }
constexpr unsigned rt(uint32_t op) { return bits(op, 15, 12); }  // Also Ra and RdLo.
constexpr unsigned rd(uint32_t op) { return bits(op, 11, 8); }   // Also Rt2 and RdHi.
constexpr unsigned rm(uint32_t op) { return bits(op, 3, 0); }

}  // namespace vole::sim::arm
