#include "lower/lowerer.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "lower/body.h"
#include "lower/intrinsics.h"
#include "lower/library_facts.h"
#include "lower/pragmas.h"
#include "support/error.h"
#include "support/limit.h"

namespace vole::lower {
namespace {

std::optional<std::string_view> export_name(const syntax::Decl& declaration) {
  const auto name = find_pragma(declaration, "export");
  return name ? name : find_pragma(declaration, "go:export");
}

bool has_definition(const types::Object& object) {
  if (const auto* function = object.declaration->as<syntax::FuncDecl>()) return function->body != nullptr;
  const auto* variable = object.declaration->as<syntax::VarDecl>();
  return variable && !variable->values.empty();
}

std::string function_name(const types::Object& object, const ir::Type* receiver, const TypeList& arguments) {
  if (receiver) {
    const bool starred = object.receiver->kind == types::Kind::pointer;
    const ir::Type* base = starred ? receiver->element : receiver;
    const std::string type = ir::to_string(base).substr(base->package_name.size() + 1);
    return base->package + "." + (starred ? "(*" + type + ")" : type) + "." + std::string(object.name);
  }
  std::string name = qualified_name(object);
  for (size_t i = 0; i < arguments.size(); ++i) name += (i == 0 ? "[" : ",") + ir::to_string(arguments[i]);
  return arguments.empty() ? name : name + "]";
}

}  // namespace

std::string qualified_name(const types::Object& object) {
  return object.package->path + "." + std::string(object.name);
}

Lowerer::Lowerer(ir::Program& program, types::Checker& checker, Diagnostics& diagnostics,
                 std::vector<Unit> units, std::map<std::string, std::string> strings)
    : program(program),
      diagnostics(diagnostics),
      concrete(checker, program.types),
      checker_(checker),
      units_(std::move(units)),
      strings_(std::move(strings)) {
  program.library = this;
  for (const Unit& unit : units_) collect_linknames(unit);
  for (const Unit& unit : units_) {
    collect_exports(unit);
    add_initializers(unit);
  }
  if (program.main) return;  // A library for ROM comes with an empty one.
  types::Package& last = *units_.back().checked;
  types::Object* main = checker_.lookup(last, "main");
  if (last.name != "main")
    throw Error("package " + last.name + " is not a main package, so there is nothing to run");
  if (!main || main->kind != types::ObjectKind::function) {
    diagnostics.error(last.files[0]->package_name->position, "no-main",
                      "function main is undeclared in the main package");
    return;
  }
  program.main = function(*main);
}

const Unit& Lowerer::unit_of(const types::Package& package) const {
  return *std::ranges::find(units_, &package, &Unit::checked);
}

types::Object* Lowerer::find_object(std::string_view qualified_name) {
  const size_t dot = qualified_name.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  for (const Unit& unit : units_) {
    if (unit.checked->path == qualified_name.substr(0, dot)) {
      return checker_.lookup(*unit.checked, qualified_name.substr(dot + 1));
    }
  }
  return nullptr;
}

types::Object& Lowerer::library_object(std::string_view package, std::string_view name) {
  const std::string qualified = std::string(package) + "." + std::string(name);
  types::Object* object = find_object(qualified);
  if (!object) throw Error("the runtime lacks " + qualified);
  return *object;
}

const ir::Type* Lowerer::library_type(std::string_view package, std::string_view name) {
  return concrete.convert(library_object(package, name).type);
}

ir::Function* Lowerer::runtime_function(std::string_view name) {
  if (const auto known = runtime_functions_.find(name); known != runtime_functions_.end())
    return known->second;
  return runtime_functions_[std::string(name)] = function(library_object("runtime", name));
}

bool Lowerer::has_known_fmt() {
  if (!has_known_fmt_) {
    const auto fmt = std::ranges::find(units_, "fmt", [](const Unit& unit) { return unit.loaded->path; });
    has_known_fmt_ = fmt != units_.end() && is_known_fmt(*fmt->loaded, diagnostics);
  }
  return *has_known_fmt_;
}

void Lowerer::collect_linknames(const Unit& unit) {
  for (const syntax::File* file : unit.checked->files) {
    for (const syntax::Pragma& pragma : file->linknames) {
      const std::vector<std::string_view> words = words_of(pragma);
      if (words.size() != 3) continue;
      link_names_[{unit.checked, words[1]}] = words[2];
      linked_objects_.emplace(words[2], std::pair(unit.checked, words[1]));
    }
  }
}

void Lowerer::collect_exports(const Unit& unit) {
  for (const syntax::File* file : unit.checked->files) {
    for (const syntax::Decl* declaration : file->declarations) {
      const auto* declared = declaration->as<syntax::FuncDecl>();
      if (!declared || !declared->body || declared->pragmas.empty() || !export_name(*declared)) continue;
      types::Object* object =
          declared->receiver ? nullptr : checker_.lookup(*unit.checked, declared->name->text);
      if (!object || !declared->type_parameters.empty()) {
        diagnostics.error(declared->name->position, "bad-export",
                          "only a plain function can be exported to C");
        continue;
      }
      program.exports.push_back(function(*object));
    }
  }
}

// Follows //go:linkname from a bare declaration to the object that has the body or the value.
types::Object& Lowerer::definition_of(types::Object& object) {
  if (object.receiver || has_definition(object)) return object;
  const auto alias = link_names_.find({object.package, object.name});
  const std::string name = alias == link_names_.end() ? qualified_name(object) : std::string(alias->second);
  const auto [first, last] = linked_objects_.equal_range(name);
  for (auto linked = first; linked != last; ++linked) {
    types::Object* candidate = checker_.lookup(*linked->second.first, linked->second.second);
    if (candidate && candidate->kind == object.kind && has_definition(*candidate)) return *candidate;
  }
  types::Object* named = find_object(name);
  return named && named->kind == object.kind ? *named : object;
}

// The two ends of a //go:linkname need not agree about types, and it is then a cast. The library's own are
// trusted, as the runtime's casts are.
void Lowerer::note_link(const types::Object& declaration, types::Object& definition) {
  const auto is_in_library = [&](const types::Object& object) {
    return std::ranges::find(units_, object.package, &Unit::checked)->loaded->is_library;
  };
  if (is_in_library(declaration) && is_in_library(definition)) return;
  checker_.resolve(definition);
  const ir::Type* declared = concrete.convert(declaration.type);
  const ir::Type* defined = concrete.convert(definition.type);
  if (program.types.essence(declared) != program.types.essence(defined))
    program.unsafe_types.insert(program.unsafe_types.end(), {declared, defined});
}

ir::Function* Lowerer::function(types::Object& object, const TypeList& type_arguments) {
  ir::Function*& known = functions_[{&object, type_arguments}];
  if (known) return known;
  checker_.resolve(object);
  if (types::Object& definition = definition_of(object);
      &definition != &object && has_definition(definition)) {
    if (type_arguments.empty()) note_link(object, definition);
    return known = function(definition, type_arguments);
  }

  Instantiation* instantiation = &plain_;
  if (!type_arguments.empty()) {
    constexpr size_t max_instances = 50'000;
    if (instantiations_.size() == max_instances) {
      throw LimitExceeded(object.position, "the program has more than " + std::to_string(max_instances) +
                                               " instances of generic functions");
    }
    instantiation = &instantiations_.emplace_back();
    instantiation->function_arguments = type_arguments;
    instantiation->bind(object.receiver ? object.receiver_type_parameters
                                        : object.type->as<types::Signature>()->type_parameters,
                        type_arguments);
  }
  const ir::Type* signature = concrete.convert(object.type, *instantiation);
  const ir::Type* receiver = object.receiver ? concrete.convert(object.receiver, *instantiation) : nullptr;
  TypeList parameters = signature->parameters;
  if (receiver) parameters.insert(parameters.begin(), receiver);

  ir::Function* result = known =
      program.add_function(function_name(object, receiver, type_arguments), parameters,
                           program.types.result_of(signature->results));
  result->position = object.position;
  apply_pragmas(*result, object);
  const auto& declaration = object.declaration->to<syntax::FuncDecl>();
  const Origin origin{instantiation, object.package, object.file, &declaration,
                      !find_pragma(declaration, "go:nobounds")};
  if (const Intrinsic intrinsic =
          receiver ? nullptr : find_intrinsic(qualified_name(object), declaration.body != nullptr)) {
    result->inlining = ir::Inlining::always;
    result->lower = [this, result, origin, intrinsic] {
      Body body(*this, *result, origin);
      body.return_value(intrinsic(body, result->parameters));
      body.finish();
    };
  } else if (declaration.body) {
    result->lower = [this, result, origin, signature, &object, &declaration] {
      checker_.check_body(object);
      if (diagnostics.has_errors()) return;
      Body body(*this, *result, origin);
      body.lower_function(declaration.receiver, *declaration.signature, signature, *declaration.body);
      body.finish();
    };
  }
  return result;
}

void Lowerer::apply_pragmas(ir::Function& function, const types::Object& object) {
  const auto& declaration = object.declaration->to<syntax::FuncDecl>();
  std::optional<std::string_view> c_name = export_name(declaration);
  if (c_name && c_name->empty()) c_name = object.name;
  if (const auto alias = link_names_.find({object.package, object.name});
      !object.receiver && alias != link_names_.end() && alias->second.find('.') == std::string_view::npos) {
    c_name = alias->second;
  }
  if (c_name && declaration.body) {
    function.exported_as = *c_name;
  } else if (c_name) {
    function.name = *c_name;
    function.is_foreign = true;
  }
  const auto is_laid_out_by_c = [](const ir::Type* type) {
    return type->is(ir::Kind::struct_) || type->is(ir::Kind::array);
  };
  if (c_name && (is_laid_out_by_c(function.result) ||
                 std::ranges::any_of(function.parameters, is_laid_out_by_c, &ir::Value::type))) {
    diagnostics.error(object.position, "c-by-value",
                      "a struct or array cannot be passed to or from C by value here",
                      "pass a pointer, or use cgo");
  }
  if (declaration.pragmas.empty()) return;
  if (find_pragma(declaration, "go:inline")) function.inlining = ir::Inlining::always;
  if (find_pragma(declaration, "go:noinline")) function.inlining = ir::Inlining::never;
  function.is_interrupt = find_pragma(declaration, "go:interrupt").has_value();
  function.arguments_stay = find_pragma(declaration, "go:noescape").has_value();
  find_read_only_parameters(function, declaration);
  function.keeps_uintptrs = find_pragma(declaration, "go:uintptrescapes").has_value();
  function.forbids_heap = find_pragma(declaration, "go:noheap").has_value();
  if (const auto section = find_pragma(declaration, "go:section")) {
    function.section = *section;
    function.inlining = ir::Inlining::never;  // Or its code would end up in its callers' sections.
  }
}

// `//vole:readonly NAME...` names the pointers that a C function never writes through.
void Lowerer::find_read_only_parameters(ir::Function& function, const syntax::FuncDecl& declaration) {
  const std::vector<syntax::Field>& parameters = declaration.signature->parameters;
  for (const syntax::Pragma& pragma : declaration.pragmas) {
    const std::vector<std::string_view> words = words_of(pragma);
    for (size_t i = 1; i < words.size() && words[0] == "vole:readonly"; ++i) {
      const size_t index = std::ranges::find_if(parameters,
                                                [&](const syntax::Field& parameter) {
                                                  return parameter.name && parameter.name->text == words[i];
                                                }) -
                           parameters.begin();
      if (function.is_foreign && index < std::min<size_t>(parameters.size(), 32)) {
        function.read_only_parameters |= 1U << index;
      } else {
        diagnostics.error(
            pragma.position, "bad-pragma",
            "//vole:readonly needs a parameter of a C function, and " + std::string(words[i]) + " is none");
      }
    }
  }
}

ir::Global* Lowerer::variable(types::Object& object) {
  if (const auto known = variables_.find(&object); known != variables_.end()) return known->second;
  checker_.resolve(object);
  if (types::Object& definition = definition_of(object); &definition != &object) {
    note_link(object, definition);
    return variables_[&object] = variable(definition);
  }
  const ir::Type* type = concrete.convert(object.type);
  if (type->size() > ir::largest_object) {
    diagnostics.error(object.position, "too-large",
                      "variable " + std::string(object.name) + " is 2 GiB or more");
  }
  ir::Global* global = variables_[&object] = program.add_global(qualified_name(object), type);
  global->position = object.position;
  global->is_variable = true;
  apply_pragmas(*global, object);
  if (const auto replaced = strings_.find(global->name); replaced != strings_.end()) {
    if (!type->is(ir::Kind::string)) throw Error("-X " + global->name + ": that variable is not a string");
    put_string(global->data, 0, replaced->second);
  }
  return global;
}

void Lowerer::apply_pragmas(ir::Global& global, const types::Object& object) {
  const syntax::Decl& declaration = *object.declaration;
  if (declaration.pragmas.empty()) return;
  if (const auto name = find_pragma(declaration, "go:extern")) {
    global.name = name->empty() ? object.name : *name;
    global.is_foreign = true;
  }
  if (const auto section = find_pragma(declaration, "go:section")) global.section = *section;
  if (const auto text = find_pragma(declaration, "go:align")) {
    uint32_t alignment = 0;
    std::from_chars(text->data(), text->data() + text->size(), alignment);
    if (std::has_single_bit(alignment)) {
      global.alignment = std::max(global.alignment, alignment);
    } else {
      diagnostics.error(object.position, "bad-pragma", "//go:align needs a power of two");
    }
  }
  if (find_pragma(declaration, "go:embed")) embed_files(global, object);
}

void Lowerer::put_string(ir::Data& data, uint32_t offset, std::string_view text) {
  if (text.empty()) return;
  data.put_pointer(offset, program.bytes(text));
  data.put_bits(offset + ir::word_size, text.size(), ir::word_size);
}

ir::Function* Lowerer::helper(const std::string& name, const ir::Type* subject, const TypeList& parameters,
                              const ir::Type* result, std::function<void(Body&)> write) {
  ir::Function*& known = helpers_[{name, subject}];
  if (known) return known;
  ir::Function* function = known =
      program.add_function(subject ? name + "$" + ir::to_string(subject) : name, parameters, result);
  function->lower = [this, function, write = std::move(write)] {
    Body body(*this, *function, {.instantiation = &plain_});
    write(body);
    body.finish();
  };
  return function;
}

ir::Function* Lowerer::foreign_function(const std::string& name, const TypeList& parameters,
                                        const ir::Type* result) {
  ir::Function*& known = helpers_[{name, nullptr}];
  if (!known) {
    known = program.add_function(name, parameters, result);
    known->is_foreign = true;
  }
  return known;
}

bool Lowerer::may_recover(ir::Function* function) {
  function->ensure_lowered();
  if (function->blocks.empty()) return false;
  const std::vector<ir::Instruction*>& entry = function->blocks[0]->instructions;
  const bool is_being_lowered = entry.empty() || entry.back()->op != ir::Op::jump;
  return function->address_matters || is_being_lowered;
}

}  // namespace vole::lower
