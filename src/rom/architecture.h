// The few instructions that differ between CPUs. None of the jumps changes an argument register, the stack
// or the return address, so a function is entered as if it had been called itself.
#pragma once

#include <cstdint>
#include <string>

#include "target/target.h"

namespace vole::rom {

// In each template, {0} is a symbol or an address.
struct Architecture {
  const char* opening;  // Directives for the top of a file.
  const char* landing;  // Starts anything that an indirect jump may reach.
  uint32_t slot_size;
  const char* slot;          // Leads to the function {0}.
  const char* enter_slot;    // Jumps by way of the slot at {0}.
  const char* jump_through;  // Jumps to the address that the 32-bit word at {0} holds.
};

// Throws Error for a CPU that we have no jumps for.
Architecture architecture_of(const target::Target& target, bool bti);

// Equal for two targets if code for one can call code for the other.
std::string abi_of(const target::Target& target);

}  // namespace vole::rom
