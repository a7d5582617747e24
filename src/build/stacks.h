// Chooses the sizes of a program's stacks.
#pragma once

#include <string>
#include <vector>

#include "build/options.h"
#include "codegen/stack_bounds.h"

namespace vole::build {

codegen::MainStack main_stack_of(const Options& options);

struct StackLayout {
  std::vector<std::string> flags;  // For the linker, before the target's script.
  std::string script;              // For after everything else.
};

// Empty bounds serve for a trial link.
StackLayout lay_out_stacks(const Options& options, const codegen::StackBounds& bounds);

}  // namespace vole::build
