#pragma once

#include <string_view>
#include <vector>

#include "ir/ir.h"

namespace vole::lower {

class Body;

// Writes the body of a library function that Go cannot express. Returns its result, or null.
using Intrinsic = ir::Value* (*)(Body & body, const std::vector<ir::Value*>& parameters);

Intrinsic find_intrinsic(std::string_view qualified_name, bool has_body);

}  // namespace vole::lower
