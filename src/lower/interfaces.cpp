// Values going into interfaces and coming out again.
#include "lower/body.h"

namespace vole::lower {

using ir::Kind;
using ir::Op;
using ir::Value;

Value* Body::box(Value* value, const Type* interface) {
  const Type* type = value->type;
  Value* data = nullptr;
  if (!type->fits_interface_word()) {
    data = constant_copy(value);
    if (!data) data = spill(value);
  } else if (type->is_address() || value->constant()) {
    data = retype(value, types.address());
  } else {
    Value* word = alloc(types.address());
    store(word, value);
    data = load(word, types.address());
  }
  return compose(interface, {descriptor(type), data});
}

Operand Body::unbox_in_place(Value* data, const Type* type) {
  if (type->is_address()) return {retype(data, type), type, false};
  return {type->fits_interface_word() ? spill(data) : data, type, true};
}

Value* Body::unbox(Value* interface, const Type* type) {
  if (type->is(Kind::interface)) return retype(interface, type);
  return read(unbox_in_place(extract(interface, ir::value_part), type));
}

// The interface whose descriptor and word a call of one of this one's methods needs.
Value* Body::method_holder(Value* interface) {
  const bool has_static_type = interface->constant() || ir::made_by(interface, Op::compose);
  return has_static_type ? interface : emit(Op::promote, interface->type, {interface});
}

Value* Body::has_type(Value* interface, const Type* type) {
  Value* dynamic = extract(interface, ir::type_part);
  if (!type->is(Kind::interface)) return emit(Op::is_type, types.boolean(), {dynamic}, type);
  if (ir::has_methods(interface->type->methods, type)) return compare(Op::not_equal, dynamic, null());
  return emit(Op::implements, types.boolean(), {dynamic}, type->underlying);
}

Value* Body::assertion(const syntax::TypeAssert& assertion) {
  Value* interface = value(*assertion.operand);
  const Type* type = type_of(*assertion.asserted);
  const bool to_interface = type->is(Kind::interface);
  Value* site = constant_copy(compose(
      lowerer_.runtime_type("assertion"),
      {string(to_interface ? "interface" : ir::to_string(interface->type)), string(ir::to_string(type))}));
  ir::Function* fault =
      to_interface ? missing_method_fault(type->underlying) : lowerer_.runtime_function("panicAssertion");
  Value* holds = has_type(interface, type);
  check(holds, fault, {extract(interface, ir::type_part), site});
  return unbox(interface, type);
}

Body::Values Body::tried_assertion(const syntax::TypeAssert& assertion) {
  Value* interface = value(*assertion.operand);
  const Type* type = type_of(*assertion.asserted);
  Value* holds = has_type(interface, type);
  return {select_value(holds, type, [&] { return unbox(interface, type); }), holds};
}

// Names the first missing method by trying them one at a time, so that no type needs a list of its methods.
ir::Function* Body::missing_method_fault(const Type* interface) {
  const TypeList parameters = {types.address(), types.address()};
  return lowerer_.helper(
      "runtime.panicMissingMethod", interface, parameters, types.nothing(), [=](Body& body) {
        Value* dynamic = body.function.parameters[0];
        const auto fail = [&](std::string_view name) {
          body.call_runtime("panicMissingMethod", {dynamic, body.function.parameters[1], body.string(name)});
          body.unreachable();
        };
        const std::vector<const ir::Selector*>& methods = interface->methods;
        for (size_t i = 0; i + 1 < methods.size(); ++i) {
          Value* has = body.emit(Op::implements, body.types.boolean(), {dynamic},
                                 body.types.interface_of({methods[i]}));
          body.when(body.logical_not(has), [&] { fail(methods[i]->name); });
        }
        fail(methods.empty() ? "" : std::string_view(methods.back()->name));
      });
}

}  // namespace vole::lower
