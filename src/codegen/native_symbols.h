#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace vole::codegen {

// One line for an object file, or for each member of an archive: what it defines, a tab, and what it needs.
// Throws Error.
std::string summarize_symbols(std::string_view object_or_archive, const std::string& name);

// The global symbols of one object file, whether it holds machine code or bitcode.
struct FileSymbols {
  std::vector<std::string> defined;      // Not weakly.
  std::vector<std::string> needed;       // Not weakly.
  std::vector<std::string> replaceable;  // Defined or referred to weakly, so another file may define them.
};

struct ArchiveMember {
  std::string name;  // As "libfix.a(fix.o)".
  std::string_view content;
};

// These two throw Error.
FileSymbols symbols_of(std::string_view object, const std::string& name);
std::vector<ArchiveMember> members_of(std::string_view archive, const std::string& name);

bool is_bitcode(std::string_view object);

// The symbols of the machine code that the linker will add to a program: assembly, the C library, libgcc.
// The back end must know them, since such code may call into bitcode that nothing else reaches.
class NativeSymbols {
 public:
  using Names = std::vector<std::string_view>;

  // Each takes a summary, in the linker's order. Members of the program's archives, and of Vole's own
  // libraries, are linked only where referenced.
  void add_objects(std::string summary);
  void add_archive(std::string summary);
  void add_library(std::string summary);
  // An object that the build made, to call a library in ROM.
  void add_stubs(std::string summary);

  // What the objects define, and what they need.
  const Names& object_definitions() const { return object_definitions_; }
  const Names& object_needs() const { return object_needs_; }

  bool defines(std::string_view symbol) const { return needs_.contains(symbol); }
  // Whether one of the program's own objects or archives does.
  bool program_defines(std::string_view symbol) const { return program_definitions_.contains(symbol); }
  // Whether one of those refers to it.
  bool program_needs(std::string_view symbol) const { return program_needs_.contains(symbol); }
  // Whether any of the files refers to the symbol.
  bool is_needed(std::string_view symbol) const;
  // What the file that defines this symbol needs in turn.
  Names needs_of(std::string_view symbol) const;

 private:
  void note_as_programs(std::string_view summary);

  std::deque<std::string> summaries_;  // All views point into these.
  std::unordered_map<std::string_view, std::string_view> needs_;
  std::unordered_set<std::string_view> program_definitions_;
  std::unordered_set<std::string_view> program_needs_;
  Names object_definitions_;
  Names object_needs_;
};

}  // namespace vole::codegen
