#pragma once

#include <unordered_map>
#include <vector>

#include "ir/ir.h"

namespace vole::analysis {

// Sees through local variables that are only loaded and stored whole.
class LocalValues {
 public:
  // The value is one of these, or zero. Each is the value itself, or was stored in such a variable.
  std::vector<ir::Value*> sources(const ir::Function& function, ir::Value* value);

 private:
  using Stores = std::unordered_map<const ir::Value*, std::vector<ir::Value*>>;  // By variable.
  const Stores& stores_in(const ir::Function& function);

  std::unordered_map<const ir::Function*, Stores> stores_;
};

}  // namespace vole::analysis
