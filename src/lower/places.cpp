// Fields, elements and slices, with their nil and bounds checks.
#include <cassert>

#include "lower/body.h"

namespace vole::lower {

using ir::Kind;
using ir::Op;
using ir::Value;

// The expression's address if it has one, so that no more of it is read than is needed.
Operand Body::operand(const Expr& expr) {
  const Type* type = type_of(expr);
  if (expr.mode == syntax::Mode::constant || evaluated_.contains(&expr)) return {value(expr), type, false};
  const At at(*this, expr.position);
  if (const auto* paren = expr.as<syntax::Paren>()) return operand(*paren->inner);
  if (const syntax::Name* name = named_entity(expr)) {
    if (name->object->kind == types::ObjectKind::variable)
      return {variable_address(*name->object), type, true};
  } else if (const auto* index = expr.as<syntax::Index>()) {
    return indexed(*index);
  } else if (const auto* selector = expr.as<syntax::Selector>()) {
    if (const auto fixed = fixed_fields_.find(&expr); fixed != fixed_fields_.end()) {
      const auto& [pointer, path] = fixed->second;
      return walk_fields({pointer, pointer->type, false}, path);
    }
    if (selector->selection->kind == types::SelectionKind::field) {
      return walk_fields(operand(*selector->operand), selector->selection->path);
    }
  } else if (const auto* unary = expr.as<syntax::Unary>();
             unary && unary->op == syntax::Operator::dereference) {
    return dereference(operand(*unary->operand));
  }
  return {value(expr), type, false};
}

Value* Body::read(const Operand& operand) {
  return operand.is_address ? load(operand.value, operand.type) : operand.value;
}

Value* Body::address_of(const Expr& expr) {
  const Operand place = operand(expr);
  assert(place.is_address);
  return place.value;
}

Value* Body::readable_address(const Operand& operand) {
  return operand.is_address ? operand.value : spill(operand.value);
}

Operand Body::dereference(const Operand& pointer) {
  Value* address = read(pointer);
  check_not_nil(address);
  return {address, pointer.type->element, true};
}

Operand Body::walk_fields(Operand operand, const std::vector<uint32_t>& path) {
  for (const uint32_t index : path) {
    if (operand.type->is(Kind::pointer)) operand = dereference(operand);
    operand.value =
        operand.is_address ? field(operand.value, operand.type, index) : extract(operand.value, index);
    operand.type = operand.type->part(index);
  }
  return operand;
}

Operand Body::indexed(const syntax::Index& index) {
  constexpr const char* form = "index out of range [x] with length y";
  Operand base = operand(*index.operand);
  if (base.type->is(Kind::map)) {
    Value* map = read(base);
    return {map_lookup(map, *index.indices[0])[0], base.type->element, false};
  }
  if (base.type->is(Kind::pointer)) base = dereference(base);
  const Type* type = base.type->is(Kind::string) ? types.basic(Kind::uint8) : base.type->element;
  Value* sequence = base.type->is(Kind::array) ? nullptr : read(base);
  Value* data = sequence ? extract(sequence, ir::data_part) : readable_address(base);
  Value* length = sequence ? extract(sequence, ir::length_part) : integer(base.type->length);
  return {element(data, type, checked_bound(value(*index.indices[0]), Op::below, length, form)), type, true};
}

// Checks the bound against its limit, and returns it as an int.
Value* Body::checked_bound(Value* bound, Op comparison, Value* limit, const char* form) {
  if (!origin_.checks_bounds) return convert(bound, types.integer());
  const bool is_wide = bound->type->size() > ir::word_size;
  const bool is_signed = bound->type->is_signed() || bound->type->size() < ir::word_size;
  const Type* type = types.basic(is_wide ? (is_signed ? Kind::int64 : Kind::uint64)
                                         : (is_signed ? Kind::int_ : Kind::uint_));
  bound = convert(bound, type);
  // One small function for each message, so that a check passes nothing but its two numbers.
  ir::Function* fault =
      lowerer_.helper(form, type, {type, types.integer()}, types.nothing(), [=](Body& body) {
        const Values& numbers = body.function.parameters;
        body.call_runtime(is_wide ? "panicWideBounds" : "panicBounds",
                          {numbers[0], body.boolean(is_signed), numbers[1], body.string(form)});
      });
  check(compare(comparison, bound, convert(limit, type)), fault, {bound, limit});
  return convert(bound, types.integer());
}

Value* Body::slice_value(const syntax::Slice& slice) {
  Operand base = operand(*slice.operand);
  if (base.type->is(Kind::pointer)) base = dereference(base);
  const bool is_slice = base.type->is(Kind::slice);
  const bool is_string = base.type->is(Kind::string);
  Value* sequence = is_slice || is_string ? read(base) : nullptr;
  Value* data = sequence ? extract(sequence, ir::data_part) : base.value;
  Value* length = sequence ? extract(sequence, ir::length_part) : integer(base.type->length);
  Value* capacity = is_slice ? extract(sequence, ir::capacity_part) : length;

  Value* low = slice.low ? value(*slice.low) : integer(0);
  Value* high = slice.high ? value(*slice.high) : length;
  if (slice.max) {
    capacity = checked_bound(value(*slice.max), Op::below_equal, capacity,
                             is_slice ? "[::x] with capacity y" : "[::x] with length y");
    high = checked_bound(high, Op::below_equal, capacity, "[:x:y]");
  } else if (slice.high) {
    high = checked_bound(high, Op::below_equal, capacity,
                         is_slice ? "[:x] with capacity y" : "[:x] with length y");
  }
  low = checked_bound(low, Op::below_equal, high, slice.max ? "[x:y:]" : "[x:y]");

  Value* room = binary(Op::subtract, is_string ? high : capacity, low);
  if (!low->constant() || !low->constant()->is_zero()) {
    // An empty tail must not point past its array, where it would keep the next object alive.
    Value* start = low;
    if (!room->constant() || room->constant()->is_zero())
      start = emit(Op::choose, low->type, {compare(Op::equal, room, integer(0)), integer(0), low});
    data = element(data, is_string ? types.basic(Kind::uint8) : base.type->element, start);
  }
  Values parts = {retype(data, types.address()), is_string ? room : binary(Op::subtract, high, low)};
  if (!is_string) parts.push_back(room);
  return compose(type_of(slice), parts);
}

Value* Body::whole_slice(const Type* type, Value* data, Value* length) {
  return compose(type, {retype(data, types.address()), length, length});
}

}  // namespace vole::lower
