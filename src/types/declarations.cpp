// Giving declared constants, types, variables and functions their types.
#include "types/analyzer.h"
#include "types/expansion.h"

namespace vole::types {
namespace {

const syntax::TypeDecl& declaration_of(const Named& origin) {
  return origin.name->declaration->to<syntax::TypeDecl>();
}

TypeParameter& parameter_declared_by(const Name& name) {
  return *const_cast<TypeParameter*>(name.object->type->as<TypeParameter>());
}

}  // namespace

// A local type is resolved while its declaration is being checked, so the present context is its own.
Analyzer::Context Analyzer::context_of(Object& object) {
  if (!object.package_level) return here_;
  return {.file = object.home, .scope = &object.home->scope, .declaration = &object};
}

void Analyzer::resolve(Object& object) {
  if (object.resolution == Progress::done) return;
  const auto* type = object.declaration->as<syntax::TypeDecl>();
  if (type && !type->is_alias) return;
  if (object.resolution == Progress::started) {
    report_cycle_through(resolving_, object);
    if (!object.type) object.type = invalid_type();
    return;
  }

  const Temporarily entered(here_, context_of(object));
  object.resolution = Progress::started;
  resolving_.push_back(&object);
  switch (object.kind) {
    case ObjectKind::constant: resolve_constant(object, object.declaration->to<syntax::ConstDecl>()); break;
    case ObjectKind::type_name: resolve_alias(object); break;
    case ObjectKind::variable: resolve_variable(object); break;
    default: resolve_function(object);
  }
  resolving_.pop_back();
  object.resolution = Progress::done;
}

// Types.

void Analyzer::prepare_type(Object& object, const syntax::TypeDecl& declaration) {
  if (declaration.is_alias) return;
  auto* named = arena_.make<Named>();
  named->name = &object;
  named->origin = named;
  named->type_parameters = new_type_parameters(declaration.type_parameters, named);
  object.type = named;
}

TypeParameters Analyzer::new_type_parameters(const std::vector<syntax::Field>& fields, const Named* owner) {
  TypeParameters parameters;
  for (const syntax::Field& field : fields) {
    if (!field.name) continue;
    auto* parameter = arena_.make<TypeParameter>();
    parameter->name = new_object(ObjectKind::type_name, *field.name, parameter);
    parameter->owner = owner;
    parameters.push_back(parameter);
  }
  return parameters;
}

// The scope is made to last, for function literals whose bodies are checked later.
void Analyzer::declare_type_parameters(const TypeParameters& parameters) {
  if (parameters.empty()) return;
  here_.scope = arena_.make<Scope>(here_.scope);
  for (const TypeParameter* parameter : parameters) declare(*here_.scope, *parameter->name);
}

void Analyzer::check_constraints(const std::vector<syntax::Field>& fields) {
  if (!fields.empty()) require_version(fields[0].position, 18, "type parameter");
  const Expr* previous = nullptr;
  const Type* constraint = nullptr;
  for (const syntax::Field& field : fields) {
    if (std::exchange(previous, field.type) != field.type) constraint = check_element(*field.type);
    if (is_type_parameter(constraint)) {
      error(*field.type, "misplaced-type-parameter", "cannot use a type parameter as constraint");
      constraint = invalid_type();
    }
    if (field.name) parameter_declared_by(*field.name).constraint = constraint;
  }
}

void Analyzer::resolve_constraints(const Named& origin) {
  if (origin.constraints != Progress::not_started || origin.type_parameters.empty()) return;
  origin.constraints = Progress::started;
  const Temporarily entered(here_, context_of(*origin.name));
  declare_type_parameters(origin.type_parameters);
  check_constraints(declaration_of(origin).type_parameters);
  origin.constraints = Progress::done;
}

void Analyzer::resolve_underlying(const Named& origin) {
  Object& object = *origin.name;
  if (object.resolution == Progress::started) {
    report_cycle_through(resolving_, object);
    return;
  }
  const Temporarily entered(here_, context_of(object));
  object.resolution = Progress::started;
  resolving_.push_back(&object);
  declare_type_parameters(origin.type_parameters);

  Expr& written = *declaration_of(origin).type;
  origin.source = check_type(written);
  if (is_type_parameter(origin.source)) {
    error(written, "misplaced-type-parameter",
          "cannot use a type parameter as the whole of a type declaration");
    origin.source = invalid_type();
  }
  origin.known_underlying = types_.underlying(origin.source);
  resolving_.pop_back();
  object.resolution = Progress::done;
}

void Analyzer::resolve_alias(Object& object) {
  const auto& declaration = object.declaration->to<syntax::TypeDecl>();
  require_version(object.position, declaration.type_parameters.empty() ? 9 : 23,
                  declaration.type_parameters.empty() ? "type alias" : "generic type alias");
  object.alias_parameters = new_type_parameters(declaration.type_parameters, nullptr);
  declare_type_parameters(object.alias_parameters);
  check_constraints(declaration.type_parameters);
  const Type* type = check_type(*declaration.type);
  require_writable(type, object.position);
  if (std::ranges::count(object.alias_parameters, type) > 0) {
    error(*declaration.type, "misplaced-type-parameter",
          "cannot use a type parameter as the whole of its alias declaration");
    type = invalid_type();
  }
  object.type = object.in_reported_cycle ? invalid_type() : type;
}

void Analyzer::check_local_type(syntax::TypeDecl& declaration) {
  Object& object = *new_object(ObjectKind::type_name, *declaration.name);
  object.declaration = &declaration;
  object.file = here_.file->file;
  object.resolution = Progress::not_started;
  prepare_type(object, declaration);
  declare(*here_.scope, object);
  if (declaration.is_alias) {
    resolve(object);
    return;
  }
  const Named& named = *object.type->as<Named>();
  if (here_.type_parameters) enclosing_parameters_[&named] = *here_.type_parameters;
  resolve_constraints(named);
  check_finite(named);
}

// Constants.

void Analyzer::check_constant_count(const syntax::ConstDecl& declaration) {
  const Exprs& values = (declaration.repeats ? *declaration.repeats : declaration).values;
  const std::vector<Name*>& names = declaration.names;
  if (values.size() < names.size()) {
    error(*names[values.size()], "assignment-count", "missing init expr for const declaration");
  } else if (values.size() > names.size()) {
    error(declaration.repeats ? *names[0] : *values[names.size()], "assignment-count", "extra init expr");
  }
}

void Analyzer::resolve_constant(Object& object, const syntax::ConstDecl& declaration) {
  if (object.index == 0) check_constant_count(declaration);
  const syntax::ConstDecl& source = declaration.repeats ? *declaration.repeats : declaration;
  const Temporarily<const Constant*> iota(here_.iota,
                                          &constants_.emplace_back(Constant::integer(declaration.iota)));
  const Temporarily repeated(here_.repeated_at, declaration.repeats ? object.position : here_.repeated_at);
  object.type = invalid_type();

  const Type* type = source.type ? check_type(*source.type) : nullptr;
  if (type && !types_.is(type, trait::constant)) {
    error(*source.type, "constant-type", "invalid constant type {}", {type});
    return;
  }
  if (object.index >= source.values.size()) return;
  Expr& value = *source.values[object.index];
  if (!check_value(value)) return;
  if (!is_constant(value)) {
    error(value, "not-constant", "{} is not constant", {value});
  } else if (!type || assign(value, type, "constant declaration")) {
    object.type = type ? type : value.type;
    object.constant = value.constant;
  }
}

// Variables.

void Analyzer::resolve_variable(Object& variable) {
  const auto& declaration = variable.declaration->to<syntax::VarDecl>();
  if (declaration.type) {
    give_type(*declaration.names[variable.index], check_value_type(*declaration.type));
  } else if (variable.body == Progress::started) {
    // Its value comes from the call that it shares with a variable which is being resolved.
    report_cycle_through(resolving_, **std::ranges::find(resolving_, &declaration, &Object::declaration));
  } else {
    check_initializer(variable);
  }
  if (!variable.type) variable.type = invalid_type();
}

void Analyzer::check_initializer(Object& variable) {
  if (variable.body != Progress::not_started) return;
  const auto& declaration = variable.declaration->to<syntax::VarDecl>();
  const bool has_own_value = declaration.names.size() == declaration.values.size();
  const std::vector<Name*> names =
      has_own_value ? std::vector{declaration.names[variable.index]} : declaration.names;
  for (const Name* name : names) {
    if (declaration.type) resolve(*name->object);
    name->object->body = Progress::started;
  }
  const Temporarily entered(here_, context_of(*names[0]->object));
  if (!declaration.values.empty()) {
    initialize_all(names, has_own_value ? Exprs{declaration.values[variable.index]} : declaration.values);
  }
  for (const Name* name : names) {
    name->object->body = Progress::done;
    if (name->object->type) name->object->resolution = Progress::done;
  }
}

void Analyzer::check_local_declaration(syntax::Decl& declaration) {
  if (auto* type = declaration.as<syntax::TypeDecl>()) {
    check_local_type(*type);
  } else if (const auto* constants = declaration.as<syntax::ConstDecl>()) {
    for (size_t i = 0; i < constants->names.size(); ++i) {
      Object* constant = new_object(ObjectKind::constant, *constants->names[i]);
      constant->index = i;
      resolve_constant(*constant, *constants);
    }
    for (const Name* name : constants->names) declare(*here_.scope, *name->object);
  } else if (const auto* variables = declaration.as<syntax::VarDecl>()) {
    const Type* written = variables->type ? check_value_type(*variables->type) : nullptr;
    for (Name* name : variables->names) new_object(ObjectKind::variable, *name, written);
    if (!variables->values.empty() || !written) initialize_all(variables->names, variables->values);
    for (const Name* name : variables->names) declare_variable(*name->object);
  }
}

// Functions.

void Analyzer::resolve_function(Object& function) {
  const auto& declaration = function.declaration->to<syntax::FuncDecl>();
  if (declaration.receiver) resolve_receiver(function, *declaration.receiver);
  const TypeParameters parameters = new_type_parameters(declaration.type_parameters, nullptr);
  declare_type_parameters(parameters);
  check_constraints(declaration.type_parameters);

  // All of these are declared in the function's block, so their names must differ.
  Scope names;
  for (const TypeParameter* parameter : function.receiver_type_parameters) names.insert(parameter->name);
  for (const TypeParameter* parameter : parameters) names.insert(parameter->name);
  if (declaration.receiver && declaration.receiver->name) declare(names, *declaration.receiver->name->object);

  Signature* signature = check_signature(*declaration.signature, names);
  signature->type_parameters = parameters;
  function.type = signature;
}

void Analyzer::resolve_receiver(Object& method, const syntax::Field& receiver) {
  Expr* written = syntax::unparen(receiver.type);
  auto* star = written->as<syntax::Unary>();
  auto* generic = (star ? syntax::unparen(star->operand) : written)->as<syntax::Index>();
  if (generic) {
    method.receiver = check_generic_receiver(method, *generic);
    if (star && !is_invalid(method.receiver)) method.receiver = types_.pointer_to(method.receiver);
    set(*receiver.type, Mode::type, method.receiver);
  } else {
    method.receiver = check_type(*receiver.type);
  }
  if (receiver.name) new_object(ObjectKind::variable, *receiver.name, method.receiver);

  const Pointer* pointer = method.receiver->as<Pointer>();
  later([this, written, generic, base = pointer ? pointer->element : method.receiver] {
    const Named* named = base->as<Named>();
    const Kind kind = types_.underlying(base)->kind;
    if (named ? named->name->package != &package() : is_basic(base)) {
      error(*written, "receiver", "cannot define new methods on non-local type {}", {base});
    } else if (!named) {
      error(*written, "receiver", "invalid receiver type {}", {base});
    } else if (!generic && !named->type_arguments.empty()) {
      error(*written, "receiver", "cannot define new methods on instantiated type {}", {base});
    } else if (kind == Kind::pointer || kind == Kind::unsafe_pointer || kind == Kind::interface) {
      error(*written, "receiver", "invalid receiver type {} (pointer or interface type)", {base});
    }
  });
}

const Type* Analyzer::check_generic_receiver(Object& method, syntax::Index& written) {
  const Type* base = check_possibly_generic_type(*written.operand);
  std::vector<syntax::Field> fields;
  for (Expr* index : written.indices) {
    if (Name* name = index->as<Name>()) {
      fields.push_back({.name = name});
    } else {
      error(*index, "receiver", "receiver type parameter {} must be an identifier", {Quoted{*index}});
      base = invalid_type();
    }
  }
  method.receiver_type_parameters = new_type_parameters(fields, nullptr);
  declare_type_parameters(method.receiver_type_parameters);
  if (is_invalid(base)) return base;

  const TypeParameters* declared = parameters_of_generic_type(*written.operand);
  const Named* origin = base->as<Named>();
  if (!declared) {
    error(written, "not-generic", "{} is not a generic type", {Quoted{*written.operand}});
  } else if (!origin || declared != &origin->type_parameters) {
    error(written, "receiver", "cannot define new methods on generic alias type {}",
          {Quoted{*written.operand}});
  } else if (declared->size() != fields.size()) {
    error(written, "receiver", "receiver declares {} type parameters, but {} has {}",
          {fields.size(), base, declared->size()});
  } else {
    const Types own(method.receiver_type_parameters.begin(), method.receiver_type_parameters.end());
    for (size_t i = 0; i < fields.size(); ++i) {
      TypeParameter& parameter = parameter_declared_by(*fields[i].name);
      parameter.stands_for = (*declared)[i];
      parameter.constraint = types_.substitute(types_.constraint_of(*parameter.stands_for), *declared, own);
    }
    return types_.instance_of(*origin, own);
  }
  return invalid_type();
}

void Analyzer::check_body(Object& function) {
  if (std::exchange(function.body, Progress::done) == Progress::done) return;
  resolve(function);
  const auto& declaration = function.declaration->to<syntax::FuncDecl>();
  if (!declaration.body) return;

  const Signature& signature = *function.type->as<Signature>();
  const Temporarily entered(here_, context_of(function));
  const Block block(*this);
  here_.type_parameters =
      declaration.receiver ? &function.receiver_type_parameters : &signature.type_parameters;
  for (const TypeParameter* parameter : *here_.type_parameters) here_.scope->insert(parameter->name);
  if (declaration.receiver && declaration.receiver->name)
    here_.scope->insert(declaration.receiver->name->object);
  check_function(signature, *declaration.signature, *declaration.body);
}

}  // namespace vole::types
