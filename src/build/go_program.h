// Where the build meets the Go compiler.
#pragma once

#include <string>
#include <vector>

#include "build/options.h"
#include "load/loader.h"

namespace vole::build {

// Vole's tags, the target's and the user's.
std::vector<std::string> build_tags(const Options& options);
load::Config load_config(const Options& options);

struct GoProgram {
  codegen::ModuleFiller fill;
  std::vector<std::string> foreign_sources;  // C, C++ and assembly in the folders of its packages.
  std::map<std::string, std::vector<std::string>> source_flags;
  std::vector<std::string> libraries;
  // The heap that it needs for the objects of its initialisers to be better off there than as static data.
  uint64_t least_heap = 0;
};

enum class InitialObjects : uint8_t { on_heap, as_data };

// `inputs` is a package or .go files. Both throw SourceErrors if the program has errors.
GoProgram compile_go(const Options& options, const std::vector<std::string>& inputs, InitialObjects place,
                     DumpFolder& dumps);
void check_go(const Options& options, const std::vector<std::string>& inputs);

}  // namespace vole::build
