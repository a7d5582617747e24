#include "support/limit.h"
#include "types/expansion.h"
#include "types/type_system.h"

namespace vole::types {
namespace {

constexpr size_t max_instances = 200'000;

class Substitution {
 public:
  Substitution(TypeSystem& types, Arena& arena, const TypeParameters& parameters, const Types& arguments)
      : types_(types), arena_(arena), parameters_(parameters), arguments_(arguments) {}

  const Type* apply(const Type* type) {
    switch (type->kind) {
      case Kind::type_parameter: return argument_for(type);
      case Kind::array: return rebuild(*type->as<Array>());
      case Kind::slice: return rebuild(*type->as<Slice>());
      case Kind::pointer: return rebuild(*type->as<Pointer>());
      case Kind::chan: return rebuild(*type->as<Chan>());
      case Kind::map: return rebuild(*type->as<Map>());
      case Kind::struct_: return rebuild(*type->as<Struct>());
      case Kind::signature: return rebuild(*type->as<Signature>());
      case Kind::interface: return rebuild(*type->as<Interface>());
      case Kind::union_: return rebuild(*type->as<Union>());
      case Kind::named: {
        Types arguments = type->as<Named>()->type_arguments;
        return update(arguments) ? types_.instance_of(*type->as<Named>()->origin, arguments) : type;
      }
      default: return type;
    }
  }

 private:
  const Type* argument_for(const Type* parameter) const {
    for (size_t i = 0; i < parameters_.size() && i < arguments_.size(); ++i) {
      if (parameters_[i] == parameter && arguments_[i]) return arguments_[i];
    }
    return parameter;
  }

  template <class T>
  const Type* rebuild(const T& original) {
    T copy = original;
    return update_parts(copy) ? arena_.make<T>(std::move(copy)) : &original;
  }

  // Each of these says whether it changed anything.

  bool update(const Type*& type) {
    const Type* before = std::exchange(type, apply(type));
    return before != type;
  }

  bool update(Types& list) {
    bool changed = false;
    for (const Type*& type : list) changed |= update(type);
    return changed;
  }

  template <class Container>
  bool update_parts(Container& container) {
    return update(container.element);
  }

  bool update_parts(Map& map) {
    const bool changed = update(map.key);
    return update(map.element) || changed;
  }

  bool update_parts(Struct& structure) {
    structure.known_alignment = 0;
    structure.known_comparable = false;
    bool changed = false;
    const Type* previous = nullptr;
    const Type* replacement = nullptr;
    for (Field& field : structure.fields) {
      if (std::exchange(previous, field.type) != field.type) replacement = apply(field.type);
      changed |= std::exchange(field.type, replacement) != replacement;
    }
    return changed;
  }

  bool update_parts(Signature& signature) {
    const bool changed = update(signature.parameters);
    return update(signature.results) || changed;
  }

  bool update_parts(Interface& interface) {
    interface.type_set = nullptr;
    bool changed = update(interface.embedded);
    for (InterfaceMethod& method : interface.declared_methods) {
      const Signature* signature = apply(method.signature)->as<Signature>();
      changed |= std::exchange(method.signature, signature) != signature;
    }
    return changed;
  }

  bool update_parts(Union& alternatives) {
    bool changed = false;
    for (Term& term : alternatives.terms) changed |= update(term.type);
    return changed;
  }

  TypeSystem& types_;
  Arena& arena_;
  const TypeParameters& parameters_;
  const Types& arguments_;
};

}  // namespace

const Type* TypeSystem::pointer_to(const Type* element) {
  auto* pointer = arena_.make<Pointer>();
  pointer->element = element;
  return pointer;
}

const Type* TypeSystem::slice_of(const Type* element) {
  auto* slice = arena_.make<Slice>();
  slice->element = element;
  return slice;
}

const Type* TypeSystem::array_of(const Type* element, int64_t length) {
  auto* array = arena_.make<Array>();
  array->element = element;
  array->length = length;
  return array;
}

const Type* TypeSystem::instance_of(const Named& origin, const Types& arguments) {
  const Named*& cached = instances_[{&origin, arguments}];
  if (!cached) {
    auto* instance = arena_.make<Named>();
    instance->name = origin.name;
    instance->origin = &origin;
    instance->type_arguments = arguments;
    cached = instance;
    require_writable(instance, origin.name->position);
    if (instances_.size() > max_instances) {
      throw LimitExceeded(
          origin.name->position,
          "the program has more than " + std::to_string(max_instances) + " instances of generic types");
    }
  }
  return cached;
}

const Signature* TypeSystem::instance_of(const Signature& generic, const Types& arguments) {
  auto* plain = arena_.make<Signature>(generic);
  plain->type_parameters.clear();
  return substitute(plain, generic.type_parameters, arguments)->as<Signature>();
}

const Type* TypeSystem::substitute(const Type* type, const TypeParameters& parameters,
                                   const Types& arguments) {
  return parameters.empty() ? type : Substitution(*this, arena_, parameters, arguments).apply(type);
}

}  // namespace vole::types
