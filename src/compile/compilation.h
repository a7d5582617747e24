#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ir/program.h"
#include "load/loader.h"
#include "passes/passes.h"
#include "support/diagnostics.h"
#include "support/dump_folder.h"
#include "types/checker.h"

namespace vole::lower {
class Lowerer;
}

namespace vole::compile {

struct Settings {
  std::map<std::string, std::string> string_values;
  ir::Optimizations optimizations;
  uint64_t largest_on_stack = 0;
  uint64_t largest_temporary = 0;  // Likewise for a copy that the compiler makes.
  // Names the functions whose heap allocations are to be reported. May be empty.
  std::function<bool(const std::string&)> reports_allocations;
  bool moves_initial_objects = true;  // To the heap.
};

// The stages from loaded Go packages to finished Vole IR. Each returns false once there are errors.
class Compilation {
 public:
  Compilation();
  ~Compilation();

  Sources sources;
  Diagnostics diagnostics;
  load::Program loaded;  // Set this first.
  ir::Program program;
  passes::MovedBytes initial_objects;

  bool check(DumpFolder& dumps);
  bool lower(const Settings& settings, DumpFolder& dumps);

 private:
  bool conclude();
  void dump_trees(DumpFolder& dumps, std::string_view name, bool with_types) const;

  types::Checker checker_;
  std::map<const load::Package*, types::Package*> checked_;
  std::unique_ptr<lower::Lowerer> lowerer_;
};

}  // namespace vole::compile
