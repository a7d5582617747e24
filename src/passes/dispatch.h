#pragma once

#include <unordered_map>
#include <vector>

#include "ir/program.h"

namespace vole::passes {

// What the reachable code does with interfaces, in the order found.
struct InterfaceUse {
  std::vector<const ir::Type*> types;  // Those with a live descriptor.
  std::unordered_map<const ir::Selector*, std::vector<const ir::Type*>> types_with;
  std::vector<const ir::Type*> interfaces;  // Those of the types that are interfaces.
  std::vector<const ir::Selector*> called;  // These and the keys above are untagged.
  std::vector<const ir::Type*> asserted;
};

std::vector<const ir::Type*> implementers(ir::Program& program, const InterfaceUse& use,
                                          const ir::Type* interface);

// Sets the program's dispatch and implementers. Returns the IDs of the types that need one.
std::unordered_map<const ir::Type*, uint16_t> plan_dispatch(ir::Program& program, const InterfaceUse& use);

}  // namespace vole::passes
