// How deep the program's stacks can get, from its call graph and the frames that code generation laid out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace llvm {
class Module;
}

namespace vole::codegen {

struct StackBound {
  std::optional<uint32_t> bytes;  // With room for the C library's helpers and for an interrupt's entry.
  std::string explanation;        // The deepest chain of calls, or what prevents a bound.
};

struct StackBounds {
  StackBound main;
  std::optional<StackBound> goroutines;  // If the program starts any.
  StackBound handlers;
};

// `frames` is what LLVM writes for -fstack-usage.
StackBounds bound_stacks(llvm::Module& module, std::string_view frames);

// For -print-stacks.
std::string describe(const StackBounds& bounds);

}  // namespace vole::codegen
