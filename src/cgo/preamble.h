#pragma once

#include <string>
#include <vector>

#include "syntax/tree.h"

namespace vole::cgo {

// A #cgo line, without that word.
struct Directive {
  Position position;
  std::string text;
};

// The C code in the comments before a file's imports of "C".
struct Preamble {
  // All else is blanked, so each byte has the offset, line and column that it has in the Go file.
  std::string code;
  std::vector<Directive> directives;
};

bool imports_c(const syntax::File& file);
Preamble read_preamble(const syntax::File& file);

}  // namespace vole::cgo
