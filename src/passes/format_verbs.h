// Which of fmt's rarer verbs a program can ask for. Most programs pass fmt nothing but constant formats, and
// then need no code for the verbs that those lack: %q alone brings 5 KiB of Unicode tables and escapes.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "analysis/local_values.h"
#include "ir/ir.h"

namespace vole::passes {

class FormatVerbs {
 public:
  explicit FormatVerbs(analysis::LocalValues& locals) : locals_(locals) {}

  // The verb that must be in some format for this condition to hold, if it is such a test inside fmt.
  static std::optional<char> tested_by(const ir::Function& function, const ir::Instruction& condition);

  // Tell of each live direct call, and of each function that may be called in any other way.
  void note_call(const ir::Function& caller, const ir::Instruction& call);
  void note_unknown_caller(const ir::Symbol* function) { has_unknown_caller_.insert(function); }

  // Follows the formats back from the printer, through the functions that pass theirs on.
  void update();
  bool may_occur(char verb) const { return has_unknown_format_ || verbs_.contains(verb); }

 private:
  struct Call {
    const ir::Function* caller;
    const ir::Instruction* instruction;
  };

  void add_format(std::string_view format);

  analysis::LocalValues& locals_;
  const ir::Function* printer_ = nullptr;
  std::unordered_map<const ir::Function*, std::vector<Call>> calls_to_;
  std::unordered_set<const ir::Symbol*> has_unknown_caller_;
  std::set<char> verbs_;
  bool has_unknown_format_ = false;
};

}  // namespace vole::passes
