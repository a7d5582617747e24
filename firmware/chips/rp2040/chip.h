// What all of the RP2040's drivers share.
#pragma once

#include <stdint.h>

#include <register.h>

namespace vole::rp2040 {

inline constexpr uint32_t crystal_hz = 12'000'000;
inline constexpr uint32_t system_hz = 125'000'000;  // Also the clock of the UARTs and SPIs.

// Every block but SIO and the cores' own has each register three more times, to change bits atomically.
template <typename Tag, typename Word, Access access>
[[gnu::always_inline]] constexpr Register<Tag, Word, access> set_alias(Register<Tag, Word, access> original) {
  return {original.address + 0x2000};
}

template <typename Tag, typename Word, Access access>
[[gnu::always_inline]] constexpr Register<Tag, Word, access> clear_alias(
    Register<Tag, Word, access> original) {
  return {original.address + 0x3000};
}

// Takes blocks out of reset, as bits of RESETS.RESET, and waits until they answer. Their clocks must run.
void release_from_reset(uint32_t blocks);

// For start-up.
void start_console();

}  // namespace vole::rp2040
