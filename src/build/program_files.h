// The files that a program is made of, in whatever form they came. What the build wants to know of a program
// it learns from their symbols, so that an object or an archive counts as source does.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "build/clang.h"
#include "codegen/native_symbols.h"

namespace vole::build {

class ProgramFiles {
 public:
  std::vector<codegen::Bitcode> bitcode;
  std::vector<ObjectFile> objects;
  std::vector<ObjectFile> archives;

  void add_compiled(std::vector<CompiledFile> files);
  // An object file or an archive. Throws Error.
  void add_prebuilt(const std::string& path);

  // These two count every member of an archive, whether or not it will be linked.
  bool defines(const std::string& name) const;
  // The names that are referred to, and that the program does not define.
  Strings unresolved() const;

  // Whether a file other than an archive defines the name weakly, or refers to it so.
  bool has_weak(const std::string& name) const { return replaceable_.contains(name); }

  // The linker takes a member of an archive only for a name that is undefined, and only as machine code. This
  // moves the others that count to `objects` and `bitcode`: those that define one of `sought` or replace a
  // weak symbol, and those with bitcode that are referred to. With `may_need_any` there are references that
  // cannot be seen yet, such as Go's. A name goes to the first file that defines it.
  void take_members(const Strings& sought, bool may_need_any);

 private:
  struct Member {
    size_t archive;
    size_t position;
    bool is_bitcode;
    codegen::FileSymbols symbols;
  };

  void add_object(std::string name, std::string content);

  std::set<std::string> defined_;      // By `bitcode` and `objects`.
  std::set<std::string> replaceable_;  // Of the same.
  std::set<std::string> needed_;       // By those, or by any member.
  std::set<std::string> in_members_;
  std::vector<Member> members_;  // Those that have not been taken.
};

// Adds the out-of-line parts of libc++, if the program calls any.
void add_cxx_library(const Options& options, ProgramFiles& files);

}  // namespace vole::build
