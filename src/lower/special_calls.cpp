// Library functions whose arguments the compiler has to see.
#include <algorithm>

#include "lower/body.h"
#include "types/constant.h"

namespace vole::lower {

using ir::Op;
using ir::Value;

Value* Body::special_call(const syntax::Call& call, const types::Object& function) {
  const std::string& package = function.package->path;
  const std::string_view name = function.name;
  if ((package == "runtime" && name == "reached") || (package == "internal/abi" && name == "Reached")) {
    return is_reached(known_callee(*call.arguments[0]));
  }
  if (package == "runtime/interrupt" && name == "New") return new_interrupt(call);
  if ((package == "device" || package.starts_with("device/")) && (name == "Asm" || name == "AsmFull")) {
    return inline_assembly(call);
  }
  return nullptr;
}

// The function that `f` or `T.Method` names.
ir::Function* Body::known_callee(const Expr& expr) {
  if (const syntax::Name* name = named_entity(expr)) return declared_function(*name);
  const auto& method = syntax::unparen(&expr)->to<syntax::Selector>();
  const std::string_view name = method.name->text;
  const MethodPath path =
      lowerer_.concrete.find_method(type_of(*method.operand), name, qualifier(name, origin_.package)).value();
  return lowerer_.function(*path.declared, path.holder->type_arguments);
}

Value* Body::new_interrupt(const syntax::Call& call) {
  const Type* type = type_of(call);
  const Expr& id = *call.arguments[0];
  if (id.mode != syntax::Mode::constant) {
    lowerer_.diagnostics.error(syntax::start_of(id), "interrupt-number",
                               "the number of an interrupt must be a constant",
                               "the vector table is made at build time");
    return program.zero(type);
  }
  Value* number = value(id);
  Value* handler = evaluate(*call.arguments[1], types.func_of({type}, {}, false));
  Value* holder = nullptr;
  if (!handler->constant()) {  // The handler is a closure, so it is known only from here on.
    ir::Global* variable = program.add_global(function.name + "$handler", handler->type);
    store(holder = program.address_of(variable), handler);
  }

  ir::Function* entry = program.add_function(function.name + "$interrupt", {}, types.nothing());
  entry->position = position;
  entry->handles_interrupt = true;
  Body body(lowerer_, *entry, origin_);
  Value* closure = holder ? body.load(holder, handler->type) : handler;
  body.when(body.logical_not(body.is_null(closure)),
            [&] { body.invoke(body.closure_callee(closure), {body.compose(type, {number})}); });
  body.return_value(nullptr);
  body.finish();

  this->call(
      lowerer_.foreign_function("vole_claim_interrupt", {types.integer(), types.address()}, types.nothing()),
      {number, program.address_of(entry)});
  return compose(type, {number});
}

// In AsmFull's text, {} is the result and {name} is the entry of that name in the map literal.
Value* Body::inline_assembly(const syntax::Call& call) {
  const Type* type = call.arguments.size() > 1 ? types.word() : types.nothing();
  const auto refuse = [&](const Expr& where, const std::string& message) {
    lowerer_.diagnostics.error(syntax::start_of(where), "inline-assembly", message);
    return program.zero(type);
  };
  const Expr& source = *call.arguments[0];
  if (source.mode != syntax::Mode::constant)
    return refuse(source, "inline assembly must be a constant string");

  std::vector<std::string> names;
  Values inputs;
  if (call.arguments.size() > 1 && !is_untyped_nil(*call.arguments[1])) {
    const auto* literal = syntax::unparen(call.arguments[1])->as<syntax::CompositeLit>();
    if (!literal) return refuse(*call.arguments[1], "the operands of inline assembly must be a map literal");
    hoist(literal);
    for (const Expr* element : literal->elements) {
      const auto& pair = element->to<syntax::KeyValue>();
      if (pair.key->mode != syntax::Mode::constant)
        return refuse(*pair.key, "an operand's name must be a constant");
      Value* input = value(*pair.value);
      if (!input->type->is_scalar() || input->type->is_float() || !input->type->fits_interface_word()) {
        return refuse(*pair.value, "an operand must be an integer or a pointer of at most 32 bits");
      }
      names.push_back(pair.key->constant->as_string());
      if (input->type->is(ir::Kind::pointer)) input = to_unsafe(input, types.address());
      inputs.push_back(convert(input, types.word()));
    }
  }

  const std::string& written = source.constant->as_string();
  const bool has_operands = type == types.word();
  const bool has_output = has_operands && written.find("{}") != std::string::npos;
  std::string text;
  for (size_t i = 0; i < written.size(); ++i) {
    if (has_operands && written[i] == '{') {
      const std::string name = written.substr(i + 1, written.find('}', i) - i - 1);
      const auto input = std::ranges::find(names, name);
      if (name.empty() || input != names.end()) {  // Anything else in braces is a list of registers.
        text +=
            "${" + std::to_string(name.empty() ? 0 : (input - names.begin()) + (has_output ? 1 : 0)) + "}";
        i += name.size() + 1;
        continue;
      }
    }
    text += written[i] == '$' ? "$$" : std::string(1, written[i]);
  }
  ir::Instruction* assembly = emit(Op::assembly, has_output ? type : types.nothing(), inputs);
  assembly->text = program.keep_text(text);
  return has_output ? static_cast<Value*>(assembly) : program.zero(type);
}

}  // namespace vole::lower
