// The types of memory that reachable code may write to.
//
// Safe Go writes to a T only through a pointer to T, to an element of a slice or array of T, or through a
// pointer to one of T's fields. "T" here means any type with the same essence, since pointers convert between
// those.
//
// C, hardware, reflect and package unsafe heed no types. But they can get a pointer only from a value or from
// memory that Go sees too, under some type. So the types at every such border are given away: both ends of a
// cast, the signatures of foreign and exported functions, and the variables that the linker can name. With a
// type goes all that can be reached from it, and whatever is given away counts as written.
#pragma once

#include <unordered_map>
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
  void note_fields_shared(const ir::Type* whole, const ir::Type* part);
  void give_away(const ir::Type* type);
  void give_away_pointee(const ir::Type* type);
  void give_away_signature(const ir::Function& function);
  const ir::Type* class_of(const ir::Type* type) const;

  ir::Program& program_;
  std::unordered_set<const ir::Symbol*> named_;
  std::unordered_set<const ir::Type*> written_;
  std::unordered_set<const ir::Type*> given_away_;
  std::unordered_set<const ir::Type*>
      pointees_;  // The classes of what a pointer that is given away points to.
  // By the class of a field, the types that hold one to which a pointer is at large.
  std::unordered_map<const ir::Type*, std::unordered_set<const ir::Type*>> wholes_;
  bool descriptors_are_given_away_ = false;
};

}  // namespace vole::analysis
