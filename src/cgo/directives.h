#pragma once

#include <set>
#include <string>
#include <vector>

#include "cgo/preamble.h"
#include "cgo/translate.h"

namespace vole::cgo {

struct Directives {
  Flags flags;
  std::set<std::string> noescape;  // Functions that keep no pointer that they are given.
};

// Understands the #cgo lines of the package in `folder`. A package may come from anyone, so a flag is refused
// unless it is known not to make the compiler run a program or write a file.
Directives apply_directives(const std::vector<Directive>& lines, const std::string& folder,
                            const Strings& build_tags, Diagnostics& diagnostics);

}  // namespace vole::cgo
