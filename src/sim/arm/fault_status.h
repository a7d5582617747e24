#pragma once

#include <cstdint>

// Bits of CFSR and HFSR.
namespace vole::sim::arm::status {

inline constexpr uint32_t fetch_forbidden = 1U << 0, data_forbidden = 1U << 1;
inline constexpr uint32_t unstacking_forbidden = 1U << 3, stacking_forbidden = 1U << 4, mmfar_valid = 1U << 7;
inline constexpr uint32_t fetch_error = 1U << 8, data_error = 1U << 9;
inline constexpr uint32_t unstacking_error = 1U << 11, stacking_error = 1U << 12, bfar_valid = 1U << 15;
inline constexpr uint32_t undefined_instruction = 1U << 16, invalid_state = 1U << 17,
                          invalid_return = 1U << 18;
inline constexpr uint32_t no_coprocessor = 1U << 19, unaligned = 1U << 24, divide_by_zero = 1U << 25;

inline constexpr uint32_t forced = 1U << 30, debug_event = 1U << 31;

}  // namespace vole::sim::arm::status
