#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "debug/source_map.h"

namespace vole::debug {

// Finds the calls and branches in a program's machine code, a function at a time.
class ControlFlow {
 public:
  enum class Kind : uint8_t { plain, branch, jump, call };  // A branch may fall through; a jump never does.
  struct Instruction {
    uint32_t address = 0;
    uint32_t size = 0;
    Kind kind = Kind::plain;
    std::optional<uint32_t> target;  // None if it comes from a register.
  };

  // `map` must outlive this.
  explicit ControlFlow(const SourceMap& map) : map_(map) {}

  // The call that returns to this address, if there is one.
  std::optional<Instruction> call_before(uint32_t return_address);
  // Whether the function at this address calls any.
  bool makes_calls(uint32_t address);
  // The instructions of the same function that can run just before this one.
  std::vector<uint32_t> predecessors(uint32_t address);

 private:
  const std::vector<Instruction>& function_around(uint32_t address);
  std::vector<Instruction> decode(const image::Symbol& function) const;

  const SourceMap& map_;
  std::map<const image::Symbol*, std::vector<Instruction>> functions_;
};

}  // namespace vole::debug
