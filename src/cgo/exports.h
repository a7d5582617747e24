#pragma once

#include <string>

#include "cgo/bindings.h"
#include "syntax/tree.h"

namespace vole::cgo {

// The name after "C.", if the expression has that form.
const syntax::Name* c_name_in(const syntax::Node& node);

// Binds the file's //export functions that take or return a C struct or union, which only Clang knows how to
// pass. Returns C prototypes for all exported functions whose types C has.
std::string bind_exports(syntax::File& file, const CUnit& unit, Bindings& bindings, Diagnostics& diagnostics);

}  // namespace vole::cgo
