#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/type.h"
#include "types/checker.h"

namespace vole::lower {

// The library is checked only where it is reached, so an error in a declaration may come to light in the
// middle of lowering. The type checker has then reported it, and this is thrown.
struct InvalidType : std::exception {};

using TypeList = std::vector<const ir::Type*>;

// What the type parameters stand for in one instance of a generic function or type.
struct Instantiation {
  std::vector<std::pair<const types::TypeParameter*, const ir::Type*>> bindings;
  TypeList function_arguments;  // They tell apart the types that are declared inside the function.
  std::unordered_map<const types::Type*, const ir::Type*> converted;

  void bind(const std::vector<const types::TypeParameter*>& parameters, const TypeList& arguments);
};

// Where a type gets one of its methods from.
struct MethodPath {
  std::vector<uint32_t> fields;       // The embedded fields that lead to the holder.
  const ir::Type* holder = nullptr;   // A defined type or an interface.
  types::Object* declared = nullptr;  // Null if the holder is an interface.
  bool needs_pointer = false;         // The method has a pointer receiver.
  bool passes_pointer = false;        // The way to the holder has one.
};

// Turns the checker's types into Vole IR's, with type parameters replaced, and knows their methods.
class ConcreteTypes {
 public:
  ConcreteTypes(types::Checker& checker, ir::TypeTable& table) : checker_(checker), table_(table) {}

  const ir::Type* convert(const types::Type* type, Instantiation& instantiation);
  const ir::Type* convert(const types::Type* type) { return convert(type, plain_); }
  TypeList convert(const std::vector<const types::Type*>& list, Instantiation& instantiation);

  // The package is that of an unexported name, and otherwise empty.
  std::optional<MethodPath> find_method(const ir::Type* type, std::string_view name,
                                        std::string_view package);
  const ir::Selector* selector_of(const MethodPath& path, std::string_view name, std::string_view package);
  const std::vector<const ir::Selector*>& method_set(const ir::Type* type);

 private:
  const ir::Type* make(const types::Type* type, Instantiation& instantiation);
  const ir::Type* make_named(const types::Named& named, Instantiation& instantiation);
  const ir::Type* make_struct(const types::Struct& structure, Instantiation& instantiation);
  const ir::Type* make_interface(const types::Interface& interface, Instantiation& instantiation);
  const ir::Selector* make_selector(std::string_view name, const types::Package* package,
                                    const ir::Type* signature);
  const std::vector<types::Object*>& declared_methods(const ir::Type* type) const;

  types::Checker& checker_;
  ir::TypeTable& table_;
  Instantiation plain_;
  std::map<std::pair<const types::Named*, TypeList>, const ir::Type*> named_;
  std::unordered_map<const ir::Type*, const types::Named*> origins_;
  std::unordered_map<const ir::Type*, std::vector<const ir::Selector*>> method_sets_;
  int interface_depth_ = 0;
};

// The package that sets an unexported name apart; empty for an exported one.
std::string_view qualifier(std::string_view name, const types::Package* package);

}  // namespace vole::lower
