#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace vole::codegen {

// One line for an object file, or for each member of an archive: what it defines, a tab, and what it needs.
// Throws Error.
std::string summarize_symbols(std::string_view object_or_archive, const std::string& name);

// The functions that a bitcode file calls and does not define.
std::vector<std::string> undefined_functions(std::string_view bitcode);

// The symbols of the machine code that the linker will add to a program: assembly, the C library, libgcc.
// The back end must know them, since such code may call into bitcode that nothing else reaches.
class NativeSymbols {
 public:
  using Names = std::vector<std::string_view>;

  // Both take a summary, in the linker's order. Library members are linked only where referenced.
  void add_objects(std::string summary);
  void add_library(std::string summary);

  // What the objects define, and what they need.
  const Names& object_definitions() const { return object_definitions_; }
  const Names& object_needs() const { return object_needs_; }

  bool defines(std::string_view symbol) const { return needs_.contains(symbol); }
  // Whether any of the files refers to the symbol.
  bool is_needed(std::string_view symbol) const;
  // What the file that defines this symbol needs in turn.
  Names needs_of(std::string_view symbol) const;

 private:
  std::deque<std::string> summaries_;  // All views point into these.
  std::unordered_map<std::string_view, std::string_view> needs_;
  Names object_definitions_;
  Names object_needs_;
};

}  // namespace vole::codegen
