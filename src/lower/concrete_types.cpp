#include "lower/concrete_types.h"

#include <algorithm>
#include <cassert>
#include <set>

#include "support/limit.h"
#include "syntax/literals.h"

namespace vole::lower {
namespace {

constexpr int deepest_interface_nesting = 1000;
constexpr size_t max_defined_types = 200'000;

ir::Kind basic_kind(types::Kind kind) {
  switch (kind) {
    case types::Kind::untyped_bool: return ir::Kind::bool_;
    case types::Kind::untyped_int: return ir::Kind::int_;
    case types::Kind::untyped_rune: return ir::Kind::int32;
    case types::Kind::untyped_float: return ir::Kind::float64;
    case types::Kind::untyped_complex: return ir::Kind::complex128;
    case types::Kind::string:
    case types::Kind::untyped_string: return ir::Kind::string;
    case types::Kind::unsafe_pointer:
    case types::Kind::untyped_nil: return ir::Kind::unsafe_pointer;
    default:
      static_assert(static_cast<int>(types::Kind::complex128) == static_cast<int>(ir::Kind::complex128));
      assert(kind >= types::Kind::bool_ && kind <= types::Kind::complex128);
      return static_cast<ir::Kind>(kind);
  }
}

bool is_plain_pointer(const ir::Type* type) { return type->is(ir::Kind::pointer) && type->name.empty(); }

}  // namespace

std::string_view qualifier(std::string_view name, const types::Package* package) {
  return !package || syntax::is_exported(name) ? std::string_view() : package->path;
}

void Instantiation::bind(const std::vector<const types::TypeParameter*>& parameters,
                         const TypeList& arguments) {
  assert(parameters.size() == arguments.size());
  for (size_t i = 0; i < parameters.size(); ++i) bindings.emplace_back(parameters[i], arguments[i]);
}

const ir::Type* ConcreteTypes::convert(const types::Type* type, Instantiation& instantiation) {
  if (type->kind == types::Kind::invalid) throw InvalidType();
  if (type->kind < types::Kind::array) return table_.basic(basic_kind(type->kind));
  auto& converted = instantiation.bindings.empty() ? plain_.converted : instantiation.converted;
  if (const auto known = converted.find(type); known != converted.end()) return known->second;
  const ir::Type* result = make(type, instantiation);
  converted.emplace(type, result);
  return result;
}

TypeList ConcreteTypes::convert(const std::vector<const types::Type*>& list, Instantiation& instantiation) {
  TypeList result;
  for (const types::Type* type : list) result.push_back(convert(type, instantiation));
  return result;
}

const ir::Type* ConcreteTypes::make(const types::Type* type, Instantiation& instantiation) {
  if (const auto* named = type->as<types::Named>()) return make_named(*named, instantiation);
  if (const auto* structure = type->as<types::Struct>()) return make_struct(*structure, instantiation);
  if (const auto* interface = type->as<types::Interface>()) return make_interface(*interface, instantiation);
  if (const auto* pointer = type->as<types::Pointer>()) {
    return table_.pointer_to(convert(pointer->element, instantiation));
  }
  if (const auto* slice = type->as<types::Slice>())
    return table_.slice_of(convert(slice->element, instantiation));
  if (const auto* array = type->as<types::Array>()) {
    return table_.array_of(convert(array->element, instantiation), array->length);
  }
  if (const auto* chan = type->as<types::Chan>()) {
    return table_.chan_of(convert(chan->element, instantiation), static_cast<uint8_t>(chan->direction));
  }
  if (const auto* map = type->as<types::Map>()) {
    const ir::Type* key = convert(map->key, instantiation);
    return table_.map_of(key, convert(map->element, instantiation));
  }
  if (const auto* signature = type->as<types::Signature>()) {
    TypeList parameters = convert(signature->parameters, instantiation);
    return table_.func_of(std::move(parameters), convert(signature->results, instantiation),
                          signature->variadic);
  }
  if (const auto* tuple = type->as<types::Tuple>())
    return table_.tuple_of(convert(tuple->elements, instantiation));
  for (const auto& [parameter, argument] : instantiation.bindings) {
    if (parameter == type) return argument;
  }
  throw Error("internal error: no concrete type for " + types::to_string(type));
}

const ir::Type* ConcreteTypes::make_named(const types::Named& named, Instantiation& instantiation) {
  const types::Named* origin = named.origin;
  const types::Object& name = *origin->name;
  const TypeList arguments = convert(named.type_arguments, instantiation);
  const bool is_local = name.package && !name.package_level;
  TypeList identity = is_local ? instantiation.function_arguments : TypeList();
  identity.insert(identity.end(), arguments.begin(), arguments.end());

  const ir::Type*& known = named_[{origin, identity}];
  if (known) return known;
  if (named_.size() > max_defined_types) {
    throw LimitExceeded(name.position, "the program has more than " + std::to_string(max_defined_types) +
                                           " defined types and instances of generic types");
  }
  ir::Type* type = table_.declare(std::string(name.name), name.package ? name.package->path : "",
                                  name.package ? name.package->name : "");
  known = type;
  type->type_arguments = std::move(identity);
  origins_[type] = origin;

  Instantiation inside;
  if (is_local) inside = {instantiation.bindings, instantiation.function_arguments, {}};
  // A local generic type may be instantiated again from inside itself.
  std::erase_if(inside.bindings, [&](const auto& binding) {
    return std::ranges::find(origin->type_parameters, binding.first) != origin->type_parameters.end();
  });
  inside.bind(origin->type_parameters, arguments);
  ir::TypeTable::complete(*type, convert(checker_.underlying(origin), inside));
  return type;
}

const ir::Type* ConcreteTypes::make_struct(const types::Struct& structure, Instantiation& instantiation) {
  std::vector<ir::Field> fields;
  for (const types::Field& field : structure.fields) {
    fields.push_back({std::string(field.name), convert(field.type, instantiation),
                      std::string(qualifier(field.name, field.package)), field.tag, field.embedded});
  }
  return table_.struct_of(std::move(fields));
}

const ir::Type* ConcreteTypes::make_interface(const types::Interface& interface,
                                              Instantiation& instantiation) {
  if (++interface_depth_ > deepest_interface_nesting) {
    throw Error("an interface type without a name contains itself: " + types::to_string(&interface));
  }
  std::vector<const ir::Selector*> methods;
  for (const types::InterfaceMethod& method : checker_.methods_of(interface)) {
    methods.push_back(make_selector(method.name, method.package, convert(method.signature, instantiation)));
  }
  --interface_depth_;
  return table_.interface_of(std::move(methods));
}

const ir::Selector* ConcreteTypes::make_selector(std::string_view name, const types::Package* package,
                                                 const ir::Type* signature) {
  return table_.selector({.name = std::string(name),
                          .package = std::string(qualifier(name, package)),
                          .package_name = package ? package->name : "",
                          .signature = signature});
}

const std::vector<types::Object*>& ConcreteTypes::declared_methods(const ir::Type* type) const {
  static const std::vector<types::Object*> none;
  const auto origin = origins_.find(type);
  return origin == origins_.end() ? none : origin->second->methods;
}

// Specification, "Selectors": the name at the shallowest depth wins, if it is alone there.
std::optional<MethodPath> ConcreteTypes::find_method(const ir::Type* type, std::string_view name,
                                                     std::string_view package) {
  const bool starts_at_pointer = is_plain_pointer(type);
  if (starts_at_pointer && type->element->is(ir::Kind::interface)) return std::nullopt;
  std::vector<MethodPath> level = {
      {.holder = starts_at_pointer ? type->element : type, .passes_pointer = starts_at_pointer}};
  std::set<const ir::Type*> shallower;
  while (!level.empty()) {
    std::vector<MethodPath> deeper;
    std::optional<MethodPath> found;
    int matches = 0;
    for (const MethodPath& path : level) shallower.insert(path.holder);
    for (const MethodPath& path : level) {
      for (types::Object* method : declared_methods(path.holder)) {
        if (method->name != name || qualifier(name, method->package) != package) continue;
        ++matches;
        checker_.resolve(*method);
        found = path;
        found->declared = method;
        found->needs_pointer = method->receiver->kind == types::Kind::pointer;
      }
      for (const ir::Selector* method : path.holder->methods) {
        if (method->name != name || method->package != package) continue;
        ++matches;
        found = path;
      }
      if (!path.holder->is(ir::Kind::struct_)) continue;
      for (uint32_t i = 0; i < path.holder->fields.size(); ++i) {
        const ir::Field& field = path.holder->fields[i];
        if (field.name == name && field.package == package) ++matches;
        if (!field.embedded) continue;
        const bool starred = is_plain_pointer(field.type);
        const ir::Type* holder = starred ? field.type->element : field.type;
        // Two ways to one type already make its names ambiguous, so a third adds nothing.
        if (shallower.contains(holder) || std::ranges::count(deeper, holder, &MethodPath::holder) > 1)
          continue;
        MethodPath& next = deeper.emplace_back(path);
        next.fields.push_back(i);
        next.holder = holder;
        next.passes_pointer |= starred;
      }
    }
    if (matches > 0) return matches == 1 ? found : std::nullopt;
    level = std::move(deeper);
  }
  return std::nullopt;
}

const ir::Selector* ConcreteTypes::selector_of(const MethodPath& path, std::string_view name,
                                               std::string_view package) {
  if (!path.declared) {
    return *std::ranges::find_if(path.holder->methods, [&](const ir::Selector* method) {
      return method->name == name && method->package == package;
    });
  }
  Instantiation instantiation;
  instantiation.bind(path.declared->receiver_type_parameters, path.holder->type_arguments);
  return make_selector(name, path.declared->package, convert(path.declared->type, instantiation));
}

const std::vector<const ir::Selector*>& ConcreteTypes::method_set(const ir::Type* type) {
  if (type->is(ir::Kind::interface)) return type->methods;
  if (const auto known = method_sets_.find(type); known != method_sets_.end()) return known->second;

  std::set<std::pair<std::string_view, std::string_view>> names;
  std::set<const ir::Type*> seen;
  std::vector<const ir::Type*> pending = {type};
  while (!pending.empty()) {
    const ir::Type* holder = is_plain_pointer(pending.back()) ? pending.back()->element : pending.back();
    pending.pop_back();
    if (!seen.insert(holder).second) continue;
    for (const types::Object* method : declared_methods(holder)) {
      if (method->name != "_") names.emplace(method->name, qualifier(method->name, method->package));
    }
    for (const ir::Selector* method : holder->methods) names.emplace(method->name, method->package);
    for (const ir::Field& field : holder->fields) {
      if (field.embedded) pending.push_back(field.type);
    }
  }

  std::vector<const ir::Selector*> methods;
  for (const auto& [name, package] : names) {
    const std::optional<MethodPath> path = find_method(type, name, package);
    if (path && (path->passes_pointer || !path->needs_pointer))
      methods.push_back(selector_of(*path, name, package));
  }
  std::ranges::sort(methods, ir::comes_before);
  return method_sets_[type] = std::move(methods);
}

}  // namespace vole::lower
