// Expressions in general. The kinds that need more have files of their own.
#include <cassert>

#include "lower/body.h"
#include "syntax/walk.h"
#include "types/constant.h"

namespace vole::lower {
namespace {

using ir::Op;
using ir::Value;
using syntax::Kind;
using syntax::Mode;
using syntax::Operator;

bool is_logical(const syntax::Node& node) {
  const auto* binary = node.as<syntax::Binary>();
  return binary && (binary->op == Operator::logical_and || binary->op == Operator::logical_or);
}

bool has_fixed_order(const syntax::Node& node) {
  if (const auto* call = node.as<syntax::Call>()) return call->callee->mode != Mode::type;
  if (const auto* unary = node.as<syntax::Unary>()) return unary->op == Operator::receive;
  return is_logical(node);
}

}  // namespace

const syntax::Name* named_entity(const syntax::Expr& expr) {
  const syntax::Expr* inner = syntax::unparen(&expr);
  if (const auto* index = inner->as<syntax::Index>()) {
    return index->indices[0]->mode == Mode::type ? named_entity(*index->operand) : nullptr;
  }
  if (const auto* selector = inner->as<syntax::Selector>())
    return selector->selection ? nullptr : selector->name;
  return inner->as<syntax::Name>();
}

bool is_untyped_nil(const syntax::Expr& expr) {
  const auto* name = syntax::unparen(&expr)->as<syntax::Name>();
  return name && name->object && name->object->kind == types::ObjectKind::nil;
}

// The specification orders only calls, receives and logical operators. Go's compiler does those first and
// reads variables after, and programs count on it, as in `return v, decode(&v)`.
void Body::hoist(const Expr* expr) {
  if (!expr || expr->kind == Kind::name) return;
  syntax::walk(*expr, [&](const syntax::Node& node) {
    const auto& inner = static_cast<const Expr&>(node);
    if (inner.mode == Mode::constant || inner.mode == Mode::type || node.kind == Kind::func_lit) return false;
    if (evaluated_.contains(&inner)) return false;
    if (!has_fixed_order(node)) return true;
    Value* result = value(inner);
    evaluated_[&inner] = result;
    return false;
  });
}

void Body::hoist(const std::vector<Expr*>& exprs) {
  for (const Expr* expr : exprs) hoist(expr);
}

Value* Body::evaluate(const Expr& expr, const Type* type) {
  hoist(&expr);
  return type ? value_as(expr, type) : value(expr);
}

Value* Body::value(const Expr& expr) {
  if (expr.mode == Mode::constant) return constant_value(*expr.constant, type_of(expr));
  if (const auto known = evaluated_.find(&expr); known != evaluated_.end()) return known->second;
  const At at(*this, expr.position);
  return compute(expr);
}

Value* Body::value_as(const Expr& expr, const Type* type) {
  return is_untyped_nil(expr) ? program.zero(type) : assignable(value(expr), type);
}

Value* Body::compute(const Expr& expr) {
  if (const syntax::Name* name = named_entity(expr)) return name_value(*name, type_of(expr));
  switch (expr.kind) {
    case Kind::paren: return value(*expr.to<syntax::Paren>().inner);
    case Kind::func_lit: return function_literal(expr.to<syntax::FuncLit>());
    case Kind::composite_lit: return literal_value(expr.to<syntax::CompositeLit>(), type_of(expr));
    case Kind::selector: return selector_value(expr.to<syntax::Selector>());
    case Kind::index: return read(indexed(expr.to<syntax::Index>()));
    case Kind::slice: return slice_value(expr.to<syntax::Slice>());
    case Kind::type_assert: return assertion(expr.to<syntax::TypeAssert>());
    case Kind::call: return call_value(expr.to<syntax::Call>());
    case Kind::unary: return unary_value(expr.to<syntax::Unary>());
    default: break;
  }
  if (!is_logical(expr)) return binary_value(expr.to<syntax::Binary>());
  const Type* type = type_of(expr);
  Value* result = alloc(type);
  ir::Block* holds = add_block();
  ir::Block* after = add_block();
  condition(expr, holds, after);
  block = holds;
  store(result, program.constant(type, 1));
  continue_in(after);
  return load(result, type);
}

// The results of a call, or the two of a "comma ok" expression.
Body::Values Body::several_values(const Expr& expr) {
  const Expr& inner = *syntax::unparen(&expr);
  const At at(*this, inner.position);
  if (inner.kind == Kind::call) return split(evaluate(inner));
  if (const auto* unary = inner.as<syntax::Unary>()) return receive(*unary);
  hoist(&inner);
  if (const auto* tried = inner.as<syntax::TypeAssert>()) return tried_assertion(*tried);
  const auto& index = inner.to<syntax::Index>();
  Value* map = value(*index.operand);
  return map_lookup(map, *index.indices[0]);
}

Value* Body::constant_value(const types::Constant& constant, const Type* type) {
  if (type->is(ir::Kind::bool_)) return program.constant(type, constant.as_bool() ? 1 : 0);
  if (type->is(ir::Kind::string)) return string(constant.as_string(), type);
  const auto floating = [&](const Type* part, double number) {
    return program.constant(part, ir::float_bits(number, part));
  };
  if (type->is_float()) return floating(type, constant.real_part(static_cast<int>(8 * type->size())));
  if (type->is_complex()) {
    const Type* part = type->part(0);
    const int bits = static_cast<int>(8 * part->size());
    return compose(type,
                   {floating(part, constant.real_part(bits)), floating(part, constant.imaginary_part(bits))});
  }
  assert(type->is_integer());
  return program.constant(type, constant.as_bits());
}

Value* Body::name_value(const syntax::Name& name, const Type* type) {
  switch (name.object->kind) {
    case types::ObjectKind::nil: return program.zero(type);
    case types::ObjectKind::function:
      return retype(program.address_of(lowerer_.function_value(declared_function(name), type)), type);
    default: return load(variable_address(*name.object), type);
  }
}

Value* Body::selector_value(const syntax::Selector& selector) {
  if (selector.selection->kind == types::SelectionKind::field) return read(operand(selector));
  if (selector.selection->kind == types::SelectionKind::method_value) return bound_method(selector);
  const Type* receiver = type_of(*selector.operand);
  const std::string_view name = selector.name->text;
  const std::string_view package = qualifier(name, origin_.package);
  const MethodPath path = lowerer_.concrete.find_method(receiver, name, package).value();
  ir::Global* closure =
      lowerer_.method_expression(receiver, lowerer_.concrete.selector_of(path, name, package));
  return retype(program.address_of(closure), type_of(selector));
}

Value* Body::unary_value(const syntax::Unary& unary) {
  if (unary.op == Operator::receive) return receive(unary)[0];
  if (unary.op == Operator::dereference) return read(operand(unary));
  if (unary.op == Operator::address) {
    const auto* literal = syntax::unparen(unary.operand)->as<syntax::CompositeLit>();
    return retype(literal ? new_literal(*literal, type_of(*literal)) : address_of(*unary.operand),
                  type_of(unary));
  }
  Value* x = retype(value(*unary.operand), type_of(unary));
  const auto negated = [&](Value* number) { return emit(Op::negate, number->type, {number}); };
  switch (unary.op) {
    case Operator::plus: return x;
    case Operator::logical_not: return logical_not(x);
    case Operator::complement: return binary(Op::bit_xor, x, program.constant(x->type, ~uint64_t{0}));
    default:
      if (!x->type->is_complex()) return negated(x);
      return compose(x->type, {negated(extract(x, ir::real_part)), negated(extract(x, ir::imaginary_part))});
  }
}

Body::Values Body::receive(const syntax::Unary& unary) {
  Value* channel = evaluate(*unary.operand);
  const Type* type = channel->type->element;
  Value* slot = type->size() == 0 ? null() : alloc(type);
  Value* received = call_runtime("chanReceive", {channel, slot});
  return {load(slot, type), received};
}

void Body::condition(const Expr& expr, ir::Block* if_true, ir::Block* if_false) {
  const Expr& inner = *syntax::unparen(&expr);
  if (inner.mode != Mode::constant) {
    if (const auto* unary = inner.as<syntax::Unary>(); unary && unary->op == Operator::logical_not) {
      condition(*unary->operand, if_false, if_true);
      return;
    }
    if (is_logical(inner)) {
      const auto& logical = inner.to<syntax::Binary>();
      ir::Block* undecided = add_block();
      const bool is_and = logical.op == Operator::logical_and;
      condition(*logical.left, is_and ? undecided : if_true, is_and ? if_false : undecided);
      block = undecided;
      condition(*logical.right, if_true, if_false);
      return;
    }
  }
  Value* holds = evaluate(inner);
  const At at(*this, inner.position);
  branch(holds, if_true, if_false);
}

// The value if the condition holds, and otherwise zero.
Value* Body::select_value(Value* condition, const Type* type, const std::function<Value*()>& if_true) {
  Value* result = alloc(type);
  when(condition, [&] { store(result, if_true()); });
  return load(result, type);
}

}  // namespace vole::lower
