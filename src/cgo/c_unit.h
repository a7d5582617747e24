#pragma once

#include <clang-c/Index.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cgo/translate.h"

namespace vole::cgo {

std::string take_string(CXString text);
std::vector<CXCursor> children_of(CXCursor parent);

// What a name after "C." turns out to be. Neither member is set if it is nothing.
struct Meaning {
  std::optional<CXType> type;
  std::optional<CXCursor> expression;  // Without parentheses or implicit conversions.
};

// The C for a name after "C.", such as `unsigned int` for uint and `struct s` for struct_s.
std::string c_spelling(const std::string& name);

// One file's preamble, parsed by Clang.
//
// Only Clang knows what a macro amounts to. So each name is tried both as a type and as an expression, in
// lines that are added after the preamble, and it is whichever of the two has no error.
class CUnit {
 public:
  // `code` has the offsets of `source`. Throws Error if Clang cannot be started.
  CUnit(const SourceFile& source, const std::string& code, const std::set<std::string>& names,
        const Strings& arguments);

  // Reports the errors in the preamble and its headers. Returns whether there were any.
  bool report_errors(Sources& sources, Diagnostics& diagnostics) const;
  const Meaning& meaning_of(const std::string& name) const { return meanings_.at(name); }

 private:
  struct Fault {
    std::string file;  // Empty for the preamble.
    unsigned offset = 0;
    std::string message;
  };

  std::set<unsigned> collect_faults(size_t code_size);  // Returns the added lines that have errors.

  const SourceFile& source_;
  std::unique_ptr<void, void (*)(CXIndex)> index_;
  std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> unit_;
  std::map<std::string, Meaning> meanings_;
  std::vector<Fault> faults_;
};

// Every preamble is followed by these.
constexpr const char* standard_includes = "#include <stddef.h>\n#include <stdint.h>\n";

}  // namespace vole::cgo
