// Calls, method values, go and defer.
#include <cassert>

#include "lower/body.h"

namespace vole::lower {
namespace {

using ir::Op;
using ir::Value;

types::Builtin builtin_of(const syntax::Call& call) {
  return call.callee->mode == syntax::Mode::builtin ? named_entity(*call.callee)->object->builtin
                                                    : types::Builtin::none;
}

ir::Function* known_function(const Value* code) {
  const ir::Constant* constant = code ? code->constant() : nullptr;
  return constant && constant->symbol ? constant->symbol->function() : nullptr;
}

}  // namespace

Value* Body::call_value(const syntax::Call& call) {
  if (call.callee->mode == syntax::Mode::type) return conversion(*call.arguments[0], type_of(*call.callee));
  if (const types::Builtin builtin = builtin_of(call); builtin != types::Builtin::none) {
    Value* result = builtin_call(call, builtin);
    return result ? result : program.zero(types.nothing());
  }
  if (const syntax::Name* name = named_entity(*call.callee);
      name && name->object->kind == types::ObjectKind::function) {
    if (Value* result = special_call(call, *name->object)) return result;
  }
  hoist(call.callee);
  hoist(call.arguments);
  const Callee callee = callee_of_call(call);
  return invoke(callee, arguments_of(call, callee.signature));
}

ir::Function* Body::declared_function(const syntax::Name& name) {
  if (!name.instance) return lowerer_.function(*name.object);
  return lowerer_.function(*name.object,
                           lowerer_.concrete.convert(name.instance->type_arguments, *origin_.instantiation));
}

Callee Body::callee_of(const Expr& expr) {
  if (const syntax::Name* name = named_entity(expr);
      name && name->object->kind == types::ObjectKind::function) {
    return {.code = program.address_of(declared_function(*name)), .signature = type_of(expr)};
  }
  const auto* selector = syntax::unparen(&expr)->as<syntax::Selector>();
  if (selector && selector->selection && selector->selection->kind == types::SelectionKind::method_value) {
    const std::string_view name = selector->name->text;
    return method_callee(operand(*selector->operand), name, qualifier(name, origin_.package));
  }
  return closure_callee(value(expr));
}

// For //go:uintptrescapes, also finds the pointers in arguments of the form uintptr(pointer).
Callee Body::callee_of_call(const syntax::Call& call) {
  Callee callee = callee_of(*call.callee);
  const ir::Function* known = known_function(callee.code);
  if (!known || !known->keeps_uintptrs) return callee;
  for (const Expr* argument : call.arguments) {
    const auto* converted = syntax::unparen(argument)->as<syntax::Call>();
    if (!converted || converted->callee->mode != syntax::Mode::type ||
        argument->mode == syntax::Mode::constant || !type_of(*argument)->is_integer()) {
      continue;
    }
    const Expr& operand = *converted->arguments[0];
    if (!type_of(operand)->is_address()) continue;
    Value* pointer = value(operand);
    evaluated_[&operand] = pointer;
    emit(Op::escape, types.nothing(), {pointer});
    callee.kept.push_back(pointer);
  }
  return callee;
}

Callee Body::closure_callee(Value* closure) {
  Callee callee{.closure = closure, .signature = closure->type};
  if (ir::Instruction* bound = ir::made_by(closure, Op::bind)) {
    callee.code = bound->operands[1];
  } else if (const ir::Constant* constant = closure->constant(); constant && constant->symbol) {
    const ir::Global* record = constant->symbol->global();
    if (record->read_only) callee.code = program.address_of(record->data.pointers.at(0).symbol);
  }
  return callee;
}

Callee Body::method_callee(Operand receiver, std::string_view name, std::string_view package) {
  const MethodPath path = lowerer_.concrete.find_method(receiver.type, name, package).value();
  const ir::Selector* selector = lowerer_.concrete.selector_of(path, name, package);
  receiver = walk_fields(receiver, path.fields);
  Callee callee{.signature = selector->signature};
  if (!path.declared) {
    Value* interface = method_holder(read(receiver));
    Value* dynamic = extract(interface, ir::type_part);
    check_not_nil(dynamic);
    ir::Instruction* code = emit(Op::method, types.address(), {dynamic});
    code->selector = selector;
    callee.code = code;
    callee.receiver = extract(interface, ir::value_part);
    return callee;
  }
  callee.code = program.address_of(lowerer_.function(*path.declared, path.holder->type_arguments));
  const bool has_pointer = receiver.type != path.holder;
  if (path.needs_pointer && !has_pointer) {
    assert(receiver.is_address);
    callee.receiver = retype(receiver.value, types.pointer_to(path.holder));
  } else {
    callee.receiver = read(has_pointer && !path.needs_pointer ? dereference(receiver) : receiver);
  }
  return callee;
}

Body::Values Body::arguments_of(const syntax::Call& call, const Type* signature) {
  const TypeList& parameters = signature->parameters;
  const bool gathers = signature->variadic && !call.has_dots;
  const size_t fixed = parameters.size() - (gathers ? 1 : 0);
  const auto type_at = [&](size_t index) {
    return index < fixed ? parameters[index] : parameters.back()->element;
  };

  Values arguments;
  if (call.arguments.size() == 1 && call.arguments[0]->type->kind == types::Kind::tuple) {
    for (Value* result : split(value(*call.arguments[0])))
      arguments.push_back(assignable(result, type_at(arguments.size())));
  } else {
    for (const Expr* argument : call.arguments)
      arguments.push_back(value_as(*argument, type_at(arguments.size())));
  }
  if (gathers) {
    const Values rest(arguments.begin() + static_cast<ptrdiff_t>(fixed), arguments.end());
    arguments.resize(fixed);
    arguments.push_back(rest.empty() ? program.zero(parameters.back()) : new_slice(parameters.back(), rest));
  }
  return arguments;
}

Value* Body::new_slice(const Type* type, const Values& elements) {
  const Type* array = types.array_of(type->element, std::ssize(elements));
  Value* data = alloc(array);
  for (size_t i = 0; i < elements.size(); ++i) store(field(data, array, i), elements[i]);
  return whole_slice(type, data, integer(array->length));
}

Value* Body::invoke(Callee callee, Values arguments, bool forwards_panic) {
  const bool is_dynamic = !callee.code;
  if (is_dynamic) {
    check_not_nil(callee.closure);
    callee.code = load(callee.closure, types.address());
  }
  ir::Function* known = known_function(callee.code);
  if (forwards_panic && (!known || lowerer_.may_recover(known))) {
    function.address_matters = true;
    when(program_recovers(),
         [&] { call_runtime("forwardPanic", {program.address_of(&function), callee.code}); });
  }
  if (callee.receiver) arguments.insert(arguments.begin(), callee.receiver);
  if (callee.closure) arguments.push_back(callee.closure);
  arguments.insert(arguments.begin(), callee.code);
  Value* result = emit(Op::call, types.result_of(callee.signature->results), std::move(arguments),
                       is_dynamic ? callee.signature->underlying : nullptr);
  for (Value* pointer : callee.kept) emit(Op::keep, types.nothing(), {pointer});
  return result;
}

void Body::forward(const Callee& callee, Values arguments) {
  Value* result = invoke(callee, std::move(arguments), /*forwards_panic=*/true);
  return_value(function.result == types.nothing() ? nullptr : result);
}

Callee Body::capture_callee(const Callee& callee) {
  Callee captured{capture(callee.code), capture(callee.receiver), capture(callee.closure), callee.signature};
  for (Value* pointer : callee.kept) captured.kept.push_back(capture(pointer));
  return captured;
}

Value* Body::bound_method(const syntax::Selector& selector) {
  const Callee callee = callee_of(selector);
  return make_closure(type_of(selector), "bound", [&](Body& inner) {
    const Values& parameters = inner.function.parameters;
    inner.forward(inner.capture_callee(callee), Values(parameters.begin(), parameters.end() - 1));
  });
}

// Evaluates the operands now, and returns a func() that makes the call.
Value* Body::delayed_call(const syntax::Call& call, bool& may_recover) {
  const Type* plain = types.func_of({}, {}, false);
  hoist(call.callee);
  hoist(call.arguments);
  if (const types::Builtin builtin = builtin_of(call); builtin != types::Builtin::none) {
    may_recover = false;
    Values operands;
    for (const Expr* argument : call.arguments) operands.push_back(value(*argument));
    return make_closure(plain, "later", [&](Body& inner) {
      inner.is_inside_outer_ = true;
      for (size_t i = 0; i < operands.size(); ++i)
        inner.evaluated_[call.arguments[i]] = inner.capture(operands[i]);
      inner.builtin_call(call, builtin);
      inner.return_value(nullptr);
    });
  }

  const Callee callee = callee_of_call(call);
  Values arguments = arguments_of(call, callee.signature);
  ir::Function* known = known_function(callee.code);
  may_recover = !known || lowerer_.may_recover(known);
  if (callee.closure && callee.signature->underlying == plain) return callee.closure;
  return make_closure(plain, "later", [&](Body& inner) {
    for (Value*& argument : arguments) argument = inner.capture(argument);
    inner.forward(inner.capture_callee(callee), arguments);
  });
}

void Body::go_statement(const syntax::GoStmt& statement) {
  bool may_recover = false;
  Value* closure = delayed_call(syntax::unparen(statement.call)->to<syntax::Call>(), may_recover);
  if (!closure_callee(closure).code) check_runtime(logical_not(is_null(closure)), "panicGoNil");
  emit(Op::escape, types.nothing(), {closure});
  call_runtime("spawn", {closure});
}

void Body::defer_statement(const syntax::DeferStmt& statement) {
  bool may_recover = false;
  Value* closure = delayed_call(syntax::unparen(statement.call)->to<syntax::Call>(), may_recover);
  source_function().may_resume_ |= may_recover;

  const Type* frame = lowerer_.runtime_type("deferFrame");
  const Type* record = lowerer_.runtime_type("deferredCall");
  const size_t next = record->field_index("next");
  Value* head = field(defer_frame(), frame, frame->field_index("calls"));
  Value* added = alloc(record);
  store(field(added, record, next), load(head, record->part(next)));
  store(field(added, record, record->field_index("run")), closure);
  store(head, retype(added, record->part(next)));
}

}  // namespace vole::lower
