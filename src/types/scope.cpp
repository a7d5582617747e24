#include "types/scope.h"

#include <initializer_list>
#include <utility>

#include "types/basic.h"
#include "types/constant.h"

namespace vole::types {
namespace {

constexpr size_t longest_searched = 12;

class Predeclarer {
 public:
  Predeclarer(Arena& arena, Scope& scope, Package* package)
      : arena_(arena), scope_(scope), package_(package) {}

  Object* add(ObjectKind kind, std::string_view name, const Type* type) {
    auto* object = arena_.make<Object>(Object{.kind = kind, .name = name, .package = package_, .type = type});
    scope_.insert(object);
    return object;
  }

  void add_builtins(std::initializer_list<std::pair<std::string_view, Builtin>> builtins) {
    for (const auto& [name, id] : builtins) add(ObjectKind::builtin, name, invalid_type())->builtin = id;
  }

  const Type* add_interface(std::string_view name, Interface structure) {
    auto* named = arena_.make<Named>();
    named->name = add(ObjectKind::type_name, name, named);
    named->origin = named;
    named->source = named->known_underlying = arena_.make<Interface>(std::move(structure));
    return named;
  }

 private:
  Arena& arena_;
  Scope& scope_;
  Package* package_;
};

}  // namespace

Object* Scope::find_here(std::string_view name) const {
  if (!index_.empty()) {
    const auto found = index_.find(name);
    return found == index_.end() ? nullptr : found->second;
  }
  for (Object* object : objects_) {
    if (object->name == name) return object;
  }
  return nullptr;
}

Object* Scope::find(std::string_view name) const {
  for (const Scope* scope = this; scope; scope = scope->parent_) {
    if (Object* object = scope->find_here(name)) return object;
  }
  return nullptr;
}

Object* Scope::insert(Object* object) {
  if (Object* earlier = find_here(object->name)) return earlier;
  objects_.push_back(object);
  if (objects_.size() > longest_searched) {
    for (size_t i = index_.size(); i < objects_.size(); ++i) index_.emplace(objects_[i]->name, objects_[i]);
  }
  return nullptr;
}

Universe::Universe(Arena& arena) : any(arena.make<Interface>()) {
  Predeclarer names(arena, scope, nullptr);
  for (auto kind = static_cast<int>(Kind::bool_); kind <= static_cast<int>(Kind::string); ++kind) {
    const BasicType* type = basic(static_cast<Kind>(kind));
    names.add(ObjectKind::type_name, type->name, type);
  }
  names.add(ObjectKind::type_name, "byte", basic(Kind::uint8));
  names.add(ObjectKind::type_name, "rune", basic(Kind::int32));
  names.add(ObjectKind::type_name, "any", any);

  auto* error_method = arena.make<Signature>();
  error_method->results = {basic(Kind::string)};
  Interface error;
  error.declared_methods = {{.name = "Error", .signature = error_method}};
  names.add_interface("error", error);
  Interface constraint;
  constraint.is_comparable = true;
  comparable = names.add_interface("comparable", constraint);

  for (const bool value : {false, true}) {
    names.add(ObjectKind::constant, value ? "true" : "false", basic(Kind::untyped_bool))->constant =
        arena.make<Constant>(Constant::boolean(value));
  }
  iota = names.add(ObjectKind::constant, "iota", basic(Kind::untyped_int));
  names.add(ObjectKind::nil, "nil", basic(Kind::untyped_nil));

  using enum Builtin;
  // clang-format off
  names.add_builtins({{"append", append}, {"cap", cap}, {"clear", clear}, {"close", close}, {"complex", complex},
                      {"copy", copy}, {"delete", delete_}, {"imag", imag}, {"len", len}, {"make", make},
                      {"max", max}, {"min", min}, {"new", new_}, {"panic", panic}, {"print", print},
                      {"println", println}, {"real", real}, {"recover", recover}});

  unsafe.path = unsafe.name = "unsafe";
  Predeclarer unsafe_names(arena, unsafe.scope, &unsafe);
  unsafe_names.add(ObjectKind::type_name, "Pointer", basic(Kind::unsafe_pointer));
  unsafe_names.add_builtins({{"Add", add}, {"Alignof", alignof_}, {"Offsetof", offsetof_}, {"Sizeof", sizeof_},
                             {"Slice", slice}, {"SliceData", slice_data}, {"String", string},
                             {"StringData", string_data}});
  // clang-format on
}

}  // namespace vole::types
