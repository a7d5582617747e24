// A method may be called directly when only one live type has it. Otherwise it has a slot in front of the
// descriptors, and methods that no type has together share a slot. So an interface value holds a descriptor
// and nothing else about its methods, and converting between interfaces is free.
#include "passes/dispatch.h"

#include <algorithm>
#include <limits>

#include "support/error.h"

namespace vole::passes {
namespace {

using ir::Type;

constexpr size_t most_implementers_compared = 3;

void assign_slots(ir::Program& program, const InterfaceUse& use) {
  for (const Type* type : use.types) program.descriptor(type)->method_slots.clear();
  // The commonest methods go nearest, so that few types pay for empty slots.
  std::vector<const ir::Selector*> methods = use.called;
  std::ranges::stable_sort(methods, std::greater(),
                           [&](const ir::Selector* method) { return use.types_with.at(method).size(); });

  for (const ir::Selector* method : methods) {
    const std::vector<const Type*>& types = use.types_with.at(method);
    ir::Dispatch& dispatch = program.dispatch[method];
    for (const Type* type : types) dispatch.targets.push_back(program.library->interface_entry(type, method));
    dispatch.is_direct = types.size() == 1 && program.optimizations.has(ir::Optimization::direct_calls);
    if (dispatch.is_direct) continue;
    const auto is_taken = [&](const Type* type) {
      const std::vector<ir::Function*>& slots = program.descriptor(type)->method_slots;
      return dispatch.slot < slots.size() && slots[dispatch.slot];
    };
    while (std::ranges::any_of(types, is_taken)) ++dispatch.slot;
    for (size_t i = 0; i < types.size(); ++i) {
      std::vector<ir::Function*>& slots = program.descriptor(types[i])->method_slots;
      slots.resize(std::max<size_t>(slots.size(), dispatch.slot + 1));
      slots[dispatch.slot] = dispatch.targets[i];
    }
  }
}

}  // namespace

std::vector<const Type*> implementers(ir::Program& program, const InterfaceUse& use, const Type* interface) {
  const auto candidates = use.types_with.find(interface->methods[0]->untagged);
  std::vector<const Type*> types;
  if (candidates != use.types_with.end()) types = candidates->second;
  // A struct that reflect makes may have the methods of an interface that it embeds.
  if (program.library->runtime_function("promotedType")->is_live)
    types.insert(types.end(), use.interfaces.begin(), use.interfaces.end());
  std::erase_if(types, [&](const Type* type) {
    return !ir::has_methods(program.library->method_set(type), interface);
  });
  return types;
}

std::unordered_map<const Type*, uint16_t> plan_dispatch(ir::Program& program, const InterfaceUse& use) {
  program.dispatch.clear();
  program.implementers.clear();
  assign_slots(program, use);

  std::unordered_map<const Type*, uint16_t> ids;
  for (const Type* interface : use.asserted) {
    const std::vector<const Type*> types = implementers(program, use, interface);
    for (const Type* type : types) {
      program.implementers[interface].descriptors.push_back(program.descriptor(type));
      if (types.size() > most_implementers_compared) ids.emplace(type, ids.size() + 1);
    }
  }
  if (ids.size() > std::numeric_limits<uint16_t>::max())
    throw Error("more than 65,535 types are asserted to interfaces");

  for (const Type* interface : use.asserted) {
    ir::Implementers& found = program.implementers[interface];
    if (found.descriptors.size() <= most_implementers_compared) continue;
    std::string bits((ids.size() / 8) + 1, '\0');
    for (const ir::Global* descriptor : found.descriptors) {
      const uint16_t id = ids.at(descriptor->described);
      bits[id / 8] = static_cast<char>(bits[id / 8] | 1 << (id % 8));
    }
    found.bitmap = program.bytes(bits);
  }
  return ids;
}

}  // namespace vole::passes
