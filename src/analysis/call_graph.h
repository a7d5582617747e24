// Which functions a call may enter.
//
// A call through an interface enters one of the targets that find_reachable listed for its method. A call
// through a func value enters code of a func type with the same essence, since safe Go converts func values
// only between such types. Where package unsafe or //go:linkname may have given a func value some other type,
// calls through that type may enter anything.
#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/program.h"

namespace vole::analysis {

// The functions that one call may enter. Each takes the call's arguments as its parameters.
struct Callees {
  uint32_t id = 0;  // Counts from 0, so that an analysis can keep one result for all calls that share these.
  std::vector<const ir::Function*> functions;
};

class CallGraph {
 public:
  explicit CallGraph(ir::Program& program);

  // For a call or a check. Null if they cannot be listed.
  const Callees* callees(const ir::Instruction& call) const;
  const Callees& only(const ir::Function* function) const { return *known_.at(function); }
  const std::deque<Callees>& all() const { return all_; }

 private:
  Callees& callees_for(const void* key);
  void find_casts(const ir::Instruction& instruction);
  void distrust_funcs_in(const ir::Type* type);

  ir::TypeTable& types_;
  std::deque<Callees> all_;
  std::unordered_map<const void*, Callees*>
      known_;  // By function, untagged selector or essence of a func type.
  std::unordered_set<const ir::Type*> distrusted_;  // Essences.
};

}  // namespace vole::analysis
