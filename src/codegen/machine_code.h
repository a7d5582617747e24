// What each routine of a linked program does to the stack, and whom it calls, read from its instructions.
// That is the only account of precompiled code, and of the calls that code generation adds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vole::codegen {

struct Routine {
  std::vector<std::string> names;
  uint32_t address = 0;
  uint32_t end = 0;
  uint32_t frame = 0;           // The most that it lowers the stack pointer by amounts that are known.
  bool frame_varies = false;    // It also moves the stack pointer in some other way.
  std::vector<uint32_t> calls;  // The addresses that it calls or jumps to.
  bool runs_into_next = false;
  bool calls_through_pointer = false;
  bool calls_outside = false;  // An address at which the program has no code.
  bool makes_system_call = false;
  bool has_jump_table = false;
  std::vector<uint32_t> address_taken_at;  // The instructions and the data that hold its address.
};

// In address order. The file must have been linked with --emit-relocs.
std::vector<Routine> read_routines(std::string_view elf);

// The index of the routine that has this address, or the number of routines.
size_t routine_at(const std::vector<Routine>& routines, uint32_t address);

}  // namespace vole::codegen
