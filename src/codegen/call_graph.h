// The calls of a linked program: those in its machine code, and what the back end knows of those through
// pointers.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

#include "codegen/machine_code.h"
#include "codegen/stack_facts.h"

namespace vole::codegen {

class CallGraph {
 public:
  using Nodes = std::vector<size_t>;

  // A routine, or else a list of those that a pointer may lead to, which has no name.
  struct Node : StackFacts::Function {
    std::string name;
    bool is_precompiled = false;
    bool calls_outside = false;
    bool is_checked_call = false;  // Compiled code asks for room before it calls this.
    llvm::SmallSetVector<size_t, 4> callees;
  };

  CallGraph(const StackFacts& facts, std::string_view elf);

  // A static of precompiled code may have the name of another routine. Names that are not there are skipped.
  Nodes named(const StackFacts::Names& names) const;

  std::vector<Routine> routines;
  std::vector<Node> nodes;  // The first are the routines.

 private:
  void describe(size_t index, const StackFacts& facts);
  bool is_compiled_code(uint32_t address) const;
  void add_unless_ring(size_t caller, const Nodes& callees);
  size_t add_list(const Nodes& targets, uint32_t frame = 0);

  llvm::StringMap<Nodes> by_name_;
};

// What the cores and firmware/arch put on a stack.
uint32_t interrupt_frame(const StackFacts& facts);
uint32_t thread_context(const StackFacts& facts);

}  // namespace vole::codegen
