// From the typed tree to Vole IR. Symbols are made when first mentioned, and a function gets its body only
// when a pass asks for it, so the cost follows what the program reaches.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/program.h"
#include "load/loader.h"
#include "lower/concrete_types.h"
#include "support/diagnostics.h"
#include "types/checker.h"

namespace vole::lower {

class Body;

struct Unit {
  const load::Package* loaded = nullptr;
  types::Package* checked = nullptr;
};

// The source that a function is lowered from.
struct Origin {
  Instantiation* instantiation = nullptr;
  const types::Package* package = nullptr;
  const syntax::File* file = nullptr;
  const syntax::Node* root = nullptr;  // The declaration or initialiser, with any literals inside.
  bool checks_bounds = true;
};

class Lowerer final : public ir::Library {
 public:
  // Declares the program's roots. The units are in initialisation order, and `strings` replaces the values of
  // string variables, named as in "main.version".
  Lowerer(ir::Program& program, types::Checker& checker, Diagnostics& diagnostics, std::vector<Unit> units,
          std::map<std::string, std::string> strings);

  ir::Program& program;
  Diagnostics& diagnostics;
  ConcreteTypes concrete;

  const std::vector<const ir::Selector*>& method_set(const ir::Type* type) override {
    return concrete.method_set(type);
  }
  ir::Function* interface_entry(const ir::Type* type, const ir::Selector* selector) override;
  ir::Global* method_expression(const ir::Type* type, const ir::Selector* selector) override;
  ir::Global* reflect_caller(const ir::Type* signature) override;
  ir::Function* reflect_stub(const ir::Type* signature) override;
  const ir::Type* abi_type(std::string_view name) override { return library_type("internal/abi", name); }
  ir::Function* runtime_function(std::string_view name) override;
  bool has_known_fmt() override;

  const ir::Type* runtime_type(std::string_view name) { return library_type("runtime", name); }
  ir::Function* function(types::Object& object, const TypeList& type_arguments = {});
  ir::Global* variable(types::Object& object);
  ir::Global* function_value(ir::Function* function, const ir::Type* signature);
  ir::Function* foreign_function(const std::string& name, const TypeList& parameters, const ir::Type* result);

  // A function that the compiler writes itself. There is one for each name and type.
  ir::Function* helper(const std::string& name, const ir::Type* subject, const TypeList& parameters,
                       const ir::Type* result, std::function<void(Body&)> write);

  bool is_library(const types::Package& package) const { return unit_of(package).loaded->is_library; }

  // Whether a panic that calls the function could be recovered by it, or by what it wraps.
  bool may_recover(ir::Function* function);

 private:
  const Unit& unit_of(const types::Package& package) const;
  types::Object& library_object(std::string_view package, std::string_view name);
  const ir::Type* library_type(std::string_view package, std::string_view name);
  types::Object* find_object(std::string_view qualified_name);
  void collect_linknames(const Unit& unit);
  void collect_exports(const Unit& unit);
  types::Object& definition_of(types::Object& object);
  void note_link(const types::Object& declaration, types::Object& definition);
  void apply_pragmas(ir::Function& function, const types::Object& object);
  void apply_pragmas(ir::Global& global, const types::Object& object);
  void find_read_only_parameters(ir::Function& function, const syntax::FuncDecl& declaration);
  void add_initializers(const Unit& unit);
  void add_initializer(const Unit& unit, const types::Initializer& initializer);
  void embed_files(ir::Global& global, const types::Object& object);
  void put_string(ir::Data& data, uint32_t offset, std::string_view text);

  types::Checker& checker_;
  std::vector<Unit> units_;
  std::map<std::string, std::string> strings_;
  std::optional<bool> has_known_fmt_;
  Instantiation plain_;
  std::deque<Instantiation> instantiations_;
  std::map<std::pair<const types::Object*, TypeList>, ir::Function*> functions_;
  std::map<std::string, ir::Function*, std::less<>> runtime_functions_;
  std::map<std::pair<std::string, const ir::Type*>, ir::Function*> helpers_;
  std::map<std::pair<const ir::Type*, const ir::Selector*>, ir::Function*> entries_;
  std::map<std::pair<const ir::Function*, const ir::Type*>, ir::Global*> function_values_;
  std::unordered_map<const types::Object*, ir::Global*> variables_;
  // //go:linkname, both ways: the name that an object goes by, and the objects that go by a name.
  std::map<std::pair<const types::Package*, std::string_view>, std::string_view> link_names_;
  std::multimap<std::string_view, std::pair<types::Package*, std::string_view>> linked_objects_;
};

std::string qualified_name(const types::Object& object);

}  // namespace vole::lower
