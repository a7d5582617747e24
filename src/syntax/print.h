#pragma once

#include <functional>
#include <string>

#include "syntax/tree.h"

namespace vole::syntax {

// The expression as Go source, with long literals shortened. For messages.
std::string to_source(const Expr& expr);

// The tree, a node on each line. `annotate`, if given, adds to the line of each expression.
std::string dump(const File& file, const std::function<std::string(const Expr&)>& annotate = {});

}  // namespace vole::syntax
