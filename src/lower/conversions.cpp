// Specification, "Assignability" and "Conversions".
#include "lower/body.h"
#include "types/constant.h"

namespace vole::lower {

using ir::Kind;
using ir::Op;
using ir::Value;

Value* Body::assignable(Value* value, const Type* type) {
  return type->is(Kind::interface) && !value->type->is(Kind::interface) ? box(value, type)
                                                                        : retype(value, type);
}

Value* Body::conversion(const Expr& operand, const Type* type) {
  if (is_untyped_nil(operand)) return program.zero(type);
  const bool to_number = type->is_integer() || type->is_float() || type->is_complex();
  // A constant that is converted to a type parameter keeps its exact value until here.
  if (operand.mode == syntax::Mode::constant && to_number) return constant_value(*operand.constant, type);

  Value* x = value(operand);
  const Type* from = x->type;
  if (type->is(Kind::interface) || from->kind == type->kind) return assignable(x, type);
  if (type->is(Kind::string)) {
    if (from->is(Kind::slice)) {
      return retype(from->element->is(Kind::uint8) ? call_runtime("stringFromBytes", {scratch(), x})
                                                   : call_runtime("stringFromRunes", {x}),
                    type);
    }
    const Type* rune = types.basic(Kind::int32);
    Value* code = convert(x, rune);
    if (from->size() > rune->size()) {  // What does not fit is no code point.
      code = emit(Op::choose, rune,
                  {compare(Op::equal, convert(code, from), x), code, program.constant(rune, ~0U)});
    }
    return retype(call_runtime("stringFromRune", {scratch(), code}), type);
  }
  if (from->is(Kind::string)) {
    return retype(type->element->is(Kind::uint8) ? call_runtime("stringToBytes", {scratch(), x})
                                                 : call_runtime("stringToRunes", {x}),
                  type);
  }
  if (from->is(Kind::slice)) return slice_to_array(x, type);
  if (type->is_complex()) {
    const Type* part = type->part(0);
    return compose(type,
                   {convert(extract(x, ir::real_part), part), convert(extract(x, ir::imaginary_part), part)});
  }
  if (from->is(Kind::pointer)) return to_unsafe(x, type);
  return type->is(Kind::pointer) ? from_unsafe(x, type) : convert(x, type);
}

// The runtime reads and writes memory only as what it holds, whichever types it uses to get there. For all
// other code, what the type checker guarantees ends at package unsafe, and the passes have to be told.
bool Body::vouches_for_casts() const {
  return is_runtime() || (origin_.package && origin_.package->path == "internal/abi");
}

Value* Body::to_unsafe(Value* pointer, const Type* type) {
  return vouches_for_casts() ? retype(pointer, type)
                             : emit(Op::expose, type, {pointer}, pointer->type->element);
}

Value* Body::from_unsafe(Value* address, const Type* type) {
  // Registers hold no pointers that the passes would have to know of, and their addresses stay constants.
  const bool is_fixed = address->constant() && !address->constant()->symbol && !type->element->has_pointers();
  return vouches_for_casts() || is_fixed ? retype(address, type)
                                         : emit(Op::reinterpret, type, {address}, type->element);
}

// Room in this frame for a short string that the runtime is about to make. Null if the string outlives it.
Value* Body::scratch() {
  ir::Instruction* room = alloc(lowerer_.runtime_type("scratch"));
  room->is_scratch = true;
  return room;
}

// For a value that is only looked at, before anything else can run: string(bytes) then needs no copy.
Value* Body::borrowed_value(const Expr& expr) {
  const auto* call = syntax::unparen(&expr)->as<syntax::Call>();
  if (!call || call->callee->mode != syntax::Mode::type || expr.mode == syntax::Mode::constant ||
      !type_of(expr)->is(Kind::string) || !program.optimizations.has(ir::Optimization::string_views)) {
    return value(expr);
  }
  const Type* from = type_of(*call->arguments[0]);
  if (!from->is(Kind::slice) || !from->element->is(Kind::uint8)) return value(expr);
  Value* bytes = value(*call->arguments[0]);
  return compose(type_of(expr), {extract(bytes, ir::data_part), extract(bytes, ir::length_part)});
}

Value* Body::slice_to_array(Value* slice, const Type* type) {
  Value* wanted = integer(type->is(Kind::array) ? type->length : type->element->length);
  Value* length = extract(slice, ir::length_part);
  check_runtime(compare(Op::below_equal, wanted, length), "panicArrayConversion", {wanted, length});
  Value* data = extract(slice, ir::data_part);
  return type->is(Kind::array) ? load(data, type) : retype(data, type);
}

}  // namespace vole::lower
