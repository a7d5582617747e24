// The types of memory that reachable code may write to.
//
// Safe Go writes to a T only through a pointer to T, to an element of a slice or array of T, or through a
// pointer to one of T's fields. "T" here means any type with the same essence, since pointers convert between
// those. All that package unsafe, reflect or C could get hold of counts as written.
#pragma once

#include <unordered_set>

#include "ir/program.h"

namespace vole::analysis {

class WrittenTypes {
 public:
  explicit WrittenTypes(ir::Program& program);

  // Whether a write through some pointer may land in the global, or a write names it.
  bool may_reach(const ir::Global& global) const;

 private:
  void scan(const ir::Instruction& instruction);
  void note_write(const ir::Instruction& write, ir::Value* address);
  void note_shared(ir::Value* address);
  void give_away(const ir::Type* type);
  const ir::Type* class_of(const ir::Type* type) const;

  ir::Program& program_;
  std::unordered_set<const ir::Symbol*> named_;
  std::unordered_set<const ir::Type*> written_;
  std::unordered_set<const ir::Type*> given_away_;
  bool interface_is_given_away_ = false;
};

}  // namespace vole::analysis
