// How deep a linked program's stacks can get, from its call graph and its frames.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace vole::codegen {

struct StackFacts;

// All sizes include what an interrupt or a switch of threads puts on the stack.
struct StackBound {
  std::optional<uint32_t> bytes;
  std::string explanation;  // The deepest chain of calls, or what prevents a bound.
  // Where there is no bound: how deep the stack gets before any check for room, and how far below a check.
  uint32_t before_checks = 0;
  uint32_t reserve = 0;
};

struct StackBounds {
  StackBound main;
  std::optional<StackBound> goroutines;  // If the program starts any.
  StackBound handlers;                   // If each interrupts all the others.
  uint32_t frame_reserve = 0;            // What a stack on which frames are checked needs below its limit.
  uint32_t least_reserve = 0;  // With threads: the same, less the allowance for code of unknown depth.
  std::map<std::string, uint32_t> symbols;  // For the checks around calls of precompiled code.
};

// The file must have been linked with --emit-relocs. A library in ROM may be replaced by a deeper one, so a
// program that has one gets no bounds.
StackBounds bound_stacks(const StackFacts& facts, std::string_view elf, bool has_rom);

// For -print-stacks.
std::string describe(const StackBounds& bounds);

}  // namespace vole::codegen
