#pragma once

#include <functional>

#include "syntax/tree.h"

namespace vole::syntax {

// Visits the node and then, if `visit` returns true, its children in source order.
void walk(const Node& node, const std::function<bool(const Node&)>& visit);

}  // namespace vole::syntax
