#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "build/rom_use.h"
#include "codegen/backend.h"
#include "ir/optimizations.h"
#include "load/test_options.h"
#include "support/error.h"
#include "target/target.h"

namespace vole::build {

// What the command line says about a build.
struct Options {
  target::Target target;            // With -serial and -stack-size applied.
  std::vector<std::string> inputs;  // A package, or files.
  codegen::Optimization optimization = codegen::Optimization::smallest;
  ir::Optimizations optimizations;  // Ours, less those that -disable-pass names.
  bool debug_info = true;
  std::vector<std::string> tags;     // From -tags alone.
  std::vector<std::string> defines;  // NAME or NAME=VALUE, for the firmware and the program's C and C++.
  std::vector<std::string> cflags;   // For the program's C and C++.
  bool collect_always = false;       // -gc=always.
  bool stack_size_given = false;     // Otherwise the target's is only for a stack that has no bound.
  bool print_stacks = false;
  bool panic_traps = false;                          // -panic=trap.
  std::map<std::string, std::string> string_values;  // -ldflags=-X: by "import/path.Name".
  std::string print_allocs;               // A pattern for the functions whose heap allocations are listed.
  std::optional<load::TestOptions> test;  // Build the package's tests.
  std::map<std::string, std::vector<std::string>> source_flags;  // For single files, by path.
  std::optional<RomUse> rom;
  std::string dump_folder;
  std::string compile_commands;  // Where to write the compilation database, if anywhere.
};

// Errors in the user's source, already worded as "file:line:column: error: text".
class SourceErrors : public Error {
 public:
  using Error::Error;
};

}  // namespace vole::build
