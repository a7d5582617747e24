// Small functions that adapt one way of calling to another.
#include "lower/body.h"
#include "lower/lowerer.h"

namespace vole::lower {
namespace {

using Values = std::vector<ir::Value*>;

TypeList joined(const ir::Type* first, TypeList middle, const ir::Type* last) {
  if (first) middle.insert(middle.begin(), first);
  if (last) middle.push_back(last);
  return middle;
}

std::string method_label(const ir::Selector* selector) {
  return selector->package.empty() ? selector->name : selector->package + "." + selector->name;
}

}  // namespace

ir::Global* Lowerer::function_value(ir::Function* function, const ir::Type* signature) {
  ir::Global*& known = function_values_[{function, signature->underlying}];
  if (known) return known;
  ir::Function* code = program.add_function(function->name + "$closure",
                                            joined(nullptr, signature->parameters, program.types.address()),
                                            program.types.result_of(signature->results));
  code->closure_type = signature->underlying;
  code->lower = [this, code, function, signature] {
    Body body(*this, *code, {.instantiation = &plain_});
    body.forward({.code = program.address_of(function), .signature = signature},
                 Values(code->parameters.begin(), code->parameters.end() - 1));
    body.finish();
  };
  return known = program.static_closure(code);
}

ir::Function* Lowerer::interface_entry(const ir::Type* type, const ir::Selector* selector) {
  ir::Function*& known = entries_[{type, selector}];
  if (known) return known;
  const MethodPath path = concrete.find_method(type, selector->name, selector->package).value();
  if (path.fields.empty() && (path.needs_pointer || (type == path.holder && type->is_address()))) {
    return known = function(*path.declared, path.holder->type_arguments);
  }
  const ir::Type* signature = selector->signature;
  return known = helper(method_label(selector) + "$entry", type,
                        joined(program.types.address(), signature->parameters, nullptr),
                        program.types.result_of(signature->results), [=](Body& body) {
                          const Values& parameters = body.function.parameters;
                          const Operand receiver = body.unbox_in_place(parameters[0], type);
                          body.forward(body.method_callee(receiver, selector->name, selector->package),
                                       Values(parameters.begin() + 1, parameters.end()));
                        });
}

ir::Global* Lowerer::method_expression(const ir::Type* type, const ir::Selector* selector) {
  const ir::Type* signature = selector->signature;
  ir::Function* code = helper(
      method_label(selector) + "$expression", type,
      joined(type, signature->parameters, program.types.address()),
      program.types.result_of(signature->results), [=](Body& body) {
        const Values& parameters = body.function.parameters;
        body.forward(body.method_callee({parameters[0], type, false}, selector->name, selector->package),
                     Values(parameters.begin() + 1, parameters.end() - 1));
      });
  code->closure_type = program.types.func_of(joined(type, signature->parameters, nullptr), signature->results,
                                             signature->variadic);
  return program.static_closure(code);
}

ir::Global* Lowerer::reflect_caller(const ir::Type* signature) {
  signature = signature->underlying;
  const ir::Type* address = program.types.address();
  ir::Function* code = helper(
      "reflect.call", signature, {address, address, address}, program.types.nothing(), [=](Body& body) {
        int64_t next = 0;
        const auto next_slot = [&] {
          return body.load(body.element(body.function.parameters[1], address, body.integer(next++)), address);
        };
        Values arguments;
        for (const ir::Type* type : signature->parameters) arguments.push_back(body.load(next_slot(), type));
        const Callee callee = body.closure_callee(body.retype(body.function.parameters[0], signature));
        for (ir::Value* result : body.split(body.invoke(callee, arguments))) body.store(next_slot(), result);
        body.return_value(nullptr);
      });
  const ir::Type* descriptor = abi_type("FuncType");
  code->closure_type = descriptor->part(descriptor->field_index("Call"));
  return program.static_closure(code);
}

ir::Function* Lowerer::reflect_stub(const ir::Type* signature) {
  signature = signature->underlying;
  const ir::Type* address = program.types.address();
  const ir::Type* made = abi_type("MadeFunc");
  ir::Function* code = helper(
      "reflect.stub", signature, joined(nullptr, signature->parameters, address),
      program.types.result_of(signature->results), [=](Body& body) {
        const Values& parameters = body.function.parameters;
        Values slots;
        for (size_t i = 0; i + 1 < parameters.size(); ++i) {
          body.emit(ir::Op::escape, body.types.nothing(), {parameters[i]});
          slots.push_back(body.spill(parameters[i]));
        }
        for (const ir::Type* type : signature->results) slots.push_back(body.alloc(type));
        ir::Value* list = body.spill(body.compose(body.types.array_of(address, std::ssize(slots)), slots));
        const size_t handle = made->field_index("Handle");
        body.invoke(
            body.closure_callee(body.load(body.field(parameters.back(), made, handle), made->part(handle))),
            {list});
        Values results;
        for (const ir::Type* type : signature->results) {
          results.push_back(body.load(slots[signature->parameters.size() + results.size()], type));
        }
        body.return_value(body.join(results));
      });
  code->closure_type = signature;
  return code;
}

}  // namespace vole::lower
