// Specification, "Built-in functions" and "Package unsafe".
#include <algorithm>
#include <cassert>

#include "lower/body.h"

namespace vole::lower {
namespace {

using ir::Kind;
using ir::Op;
using ir::Value;
using types::Builtin;

uint64_t most_elements(const ir::Type* element) {
  return ir::largest_object / std::max<uint64_t>(element->size(), 1);
}

// The call, if the expression is make(T, n).
const syntax::Call* as_plain_make(const syntax::Expr& expr) {
  const auto* call = syntax::unparen(&expr)->as<syntax::Call>();
  const bool is_make = call && call->callee->mode == syntax::Mode::builtin &&
                       named_entity(*call->callee)->object->builtin == Builtin::make;
  return is_make && call->arguments.size() == 2 ? call : nullptr;
}

const char* print_function(const ir::Type* type) {
  switch (type->kind) {
    case Kind::bool_: return "printbool";
    case Kind::string: return "printstring";
    case Kind::int64: return "printint64";
    case Kind::uint64: return "printuint64";
    case Kind::float32: return "printfloat32";
    case Kind::float64: return "printfloat64";
    case Kind::complex64: return "printcomplex64";
    case Kind::complex128: return "printcomplex128";
    case Kind::interface: return "printiface";
    default: return type->is_address() ? "printpointer" : nullptr;
  }
}

}  // namespace

// With the results of a single call spread out.
Body::Values Body::builtin_arguments(const syntax::Call& call) {
  hoist(call.arguments);
  if (call.arguments.size() == 1) return split(value(*call.arguments[0]));
  Values arguments;
  for (const Expr* argument : call.arguments) arguments.push_back(value(*argument));
  return arguments;
}

Value* Body::builtin_call(const syntax::Call& call, Builtin builtin) {
  const Expr* first = call.arguments.empty() ? nullptr : syntax::unparen(call.arguments[0]);
  switch (builtin) {
    case Builtin::append: return append_call(call);
    case Builtin::make: return make_value(call);
    case Builtin::min: return extreme(call, true);
    case Builtin::max: return extreme(call, false);
    case Builtin::slice:
    case Builtin::string: return unsafe_sequence(call);
    case Builtin::recover: return call_runtime("recoverPanic", {claimed_panic()});
    case Builtin::sizeof_: return size_of(type_of(*first));
    case Builtin::alignof_: return program.constant(types.word(), type_of(*first)->alignment());
    case Builtin::offsetof_: return offset_of(first->to<syntax::Selector>());
    case Builtin::panic: panic_call(call); return nullptr;
    case Builtin::new_: {
      const Type* type = type_of(call);
      hoist(first);
      Value* address = alloc(type->element);
      if (first->mode != syntax::Mode::type) initialize(address, *first, type->element);
      return retype(address, type);
    }
    default: break;
  }

  const Values arguments = builtin_arguments(call);
  switch (builtin) {
    case Builtin::len: return length_or_capacity(arguments[0], ir::length_part);
    case Builtin::cap: return length_or_capacity(arguments[0], ir::capacity_part);
    case Builtin::copy: return copy_call(arguments[0], arguments[1]);
    case Builtin::real: return retype(extract(arguments[0], ir::real_part), type_of(call));
    case Builtin::imag: return retype(extract(arguments[0], ir::imaginary_part), type_of(call));
    case Builtin::complex: return compose(type_of(call), arguments);
    case Builtin::add:
      return emit(Op::offset, type_of(call), {arguments[0], convert(arguments[1], types.integer())});
    case Builtin::slice_data:
    case Builtin::string_data: return retype(extract(arguments[0], ir::data_part), type_of(call));
    case Builtin::close: call_runtime("chanClose", arguments); break;
    case Builtin::clear: clear_call(arguments[0]); break;
    case Builtin::delete_: {
      const Type* key = arguments[0]->type->key;
      map_call("mapDelete", arguments[0],
               is_untyped_nil(*call.arguments.back()) ? program.zero(key) : assignable(arguments[1], key));
      break;
    }
    default:
      for (size_t i = 0; i < arguments.size(); ++i) {
        if (i > 0 && builtin == Builtin::println) call_runtime("printspace", {});
        print_value(arguments[i]);
      }
      if (builtin == Builtin::println) call_runtime("printnewline", {});
  }
  return nullptr;
}

Value* Body::length_or_capacity(Value* value, uint32_t part) {
  switch (value->type->kind) {
    case Kind::array: return integer(value->type->length);
    case Kind::pointer: return integer(value->type->element->length);
    case Kind::map: return call_runtime("mapLen", {value});
    case Kind::chan: return call_runtime(part == ir::length_part ? "chanLen" : "chanCap", {value});
    default: return extract(value, part);
  }
}

// Checks that the count is from 0 to `most`, and returns it as an int.
Value* Body::checked_count(Value* count, uint64_t most, std::string_view fault) {
  if (count->type->size() < ir::word_size) count = convert(count, types.integer());
  check_runtime(compare(Op::below_equal, count, program.constant(count->type, most)), fault);
  return convert(count, types.integer());
}

Value* Body::make_value(const syntax::Call& call) {
  const Type* type = type_of(call);
  hoist(call.arguments);
  Values sizes;
  for (size_t i = 1; i < call.arguments.size(); ++i) sizes.push_back(value(*call.arguments[i]));
  if (sizes.empty()) sizes.push_back(integer(0));
  if (type->is(Kind::map)) return make_map(type, convert(sizes[0], types.integer()));

  const Type* element = type->element;
  if (type->is(Kind::chan)) {
    Value* capacity = checked_count(sizes[0], most_elements(element), "panicMakeChannel");
    return retype(call_runtime("chanMake", {size_of(element), program.pointer_layout(element), capacity}),
                  type);
  }
  Value* length = checked_count(sizes[0], most_elements(element), "panicMakeLength");
  Value* capacity = length;
  if (sizes.size() > 1) {
    capacity = checked_count(sizes[1], most_elements(element), "panicMakeCapacity");
    check_runtime(compare(Op::below_equal, length, capacity), "panicMakeCapacity");
  }
  const ir::Constant* known = capacity->constant();
  Value* data = known && known->bits <= most_elements(element)
                    ? alloc(types.array_of(element, static_cast<int64_t>(known->bits)))
                    : new_elements(element, capacity);
  return compose(type, {data, length, capacity});
}

// A short run of elements that does not outlive this frame needs no heap, although its length is not
// constant.
Value* Body::new_elements(const Type* element, Value* count) {
  const auto on_heap = [&] {
    return emit(Op::alloc_bytes, types.address(),
                {binary(Op::multiply, convert(count, types.word()), size_of(element)),
                 program.pointer_layout(element)},
                element);
  };
  const uint64_t room_size = lowerer_.runtime_type("scratch")->size();
  if (element->size() == 0 || element->size() > room_size / 2) return on_heap();
  const auto most = static_cast<int64_t>(room_size / element->size());
  ir::Instruction* room = alloc(types.array_of(element, most));
  room->is_scratch = true;
  Value* data = spill(room);
  ir::Block* in_frame = add_block();
  ir::Block* elsewhere = add_block();
  ir::Block* after = add_block();
  branch(binary(Op::bit_and, logical_not(is_null(room)), compare(Op::below_equal, count, integer(most))),
         in_frame, elsewhere);
  block = in_frame;
  store(room, program.zero(room->subject));
  jump(after);
  block = elsewhere;
  store(data, on_heap());
  continue_in(after);
  return load(data, types.address());
}

// The slice with `more` further elements, moved if it lacks the room.
Value* Body::extended(Value* slice, Value* more) {
  const Type* item = slice->type->element;
  Value* old_data = extract(slice, ir::data_part);
  Value* old_capacity = extract(slice, ir::capacity_part);
  Value* length = extract(slice, ir::length_part);
  Value* new_length = binary(Op::add, length, more);
  Value* data_slot = spill(old_data);
  Value* capacity_slot = spill(old_capacity);
  when(compare(Op::below, old_capacity, new_length), [&] {
    const Values grown = split(call_runtime(
        "sliceGrow", {old_data, length, old_capacity, more, size_of(item), program.pointer_layout(item)}));
    store(data_slot, grown[0]);
    store(capacity_slot, grown[1]);
  });
  Value* data = load(data_slot, types.address());
  return compose(slice->type, {data, new_length, load(capacity_slot, types.integer())});
}

// append(s, make([]T, n)...) is how Go extends a slice, and needs no second slice.
Value* Body::append_zeros(const syntax::Call& call, const syntax::Call& make) {
  const Type* type = type_of(call);
  hoist(call.arguments[0]);
  hoist(make.arguments);
  Value* slice = retype(value(*call.arguments[0]), type);
  Value* more = checked_count(value(*make.arguments[1]), most_elements(type->element), "panicMakeLength");
  Value* result = extended(slice, more);
  Value* added = element(extract(result, ir::data_part), type->element, extract(slice, ir::length_part));
  clear_call(compose(type, {added, more, more}));
  return result;
}

Value* Body::append_call(const syntax::Call& call) {
  if (const syntax::Call* make = call.has_dots ? as_plain_make(*call.arguments.back()) : nullptr;
      make && !evaluated_.contains(make)) {
    return append_zeros(call, *make);
  }
  const Type* type = type_of(call);
  const Type* item = type->element;
  Values added = builtin_arguments(call);
  Value* slice = retype(added[0], type);
  added.erase(added.begin());
  if (added.empty() || (call.has_dots && is_untyped_nil(*call.arguments[1]))) return slice;
  for (size_t i = 0; !call.has_dots && i < added.size(); ++i) {
    const bool is_nil = call.arguments.size() > 1 && is_untyped_nil(*call.arguments[i + 1]);
    added[i] = is_nil ? program.zero(item) : assignable(added[i], item);
  }

  Value* more = call.has_dots ? extract(added[0], ir::length_part) : integer(std::ssize(added));
  Value* result = extended(slice, more);
  Value* data = extract(result, ir::data_part);
  Value* length = extract(slice, ir::length_part);
  if (call.has_dots) {
    move_elements(element(data, item, length), extract(added[0], ir::data_part), more, item);
  } else {
    for (size_t i = 0; i < added.size(); ++i) {
      store(element(data, item, binary(Op::add, length, integer(static_cast<int64_t>(i)))), added[i]);
    }
  }
  return result;
}

void Body::move_elements(Value* to, Value* from, Value* count, const Type* element) {
  emit(Op::move, types.nothing(),
       {to, from, binary(Op::multiply, convert(count, types.word()), size_of(element))}, element);
}

Value* Body::copy_call(Value* to, Value* from) {
  Value* room = extract(to, ir::length_part);
  Value* offered = extract(from, ir::length_part);
  Value* count = emit(Op::choose, types.integer(), {compare(Op::below, room, offered), room, offered});
  Value* destination = extract(to, ir::data_part);
  move_elements(destination, extract(from, ir::data_part), count, to->type->element);
  return count;
}

void Body::clear_call(Value* container) {
  if (container->type->is(Kind::map)) {
    call_runtime("mapClear", {container});
    return;
  }
  const Type* element = container->type->element;
  Value* bytes =
      binary(Op::multiply, convert(extract(container, ir::length_part), types.word()), size_of(element));
  emit(Op::clear, types.nothing(), {extract(container, ir::data_part), bytes}, element);
}

void Body::panic_call(const syntax::Call& call) {
  ir::Function* with_error = lowerer_.runtime_function("panicError");
  const Type* error = with_error->parameters[0]->type;
  const Type* any = types.interface_of({});
  Value* thrown = is_untyped_nil(*call.arguments[0]) ? program.zero(error) : builtin_arguments(call)[0];
  if (thrown->type == types.string()) {
    check_runtime(boolean(false), "panicString", {thrown});
  } else if (ir::has_methods(lowerer_.method_set(thrown->type), error)) {
    check(boolean(false), with_error, {assignable(thrown, error)});
  } else {
    check_runtime(boolean(false), "panicValue", {assignable(thrown, any)});
  }
  unreachable();
}

void Body::print_value(Value* value) {
  const Type* type = value->type;
  if (const char* name = print_function(type)) {
    call_runtime(name, {value});
  } else if (type->is_integer()) {
    call_runtime(type->is_signed() ? "printint32" : "printuint32",
                 {convert(value, types.basic(type->is_signed() ? Kind::int32 : Kind::uint32))});
  } else if (type->is(Kind::slice)) {
    call_runtime("printslice", {extract(value, ir::data_part), extract(value, ir::length_part),
                                extract(value, ir::capacity_part)});
  } else {
    lowerer_.diagnostics.error(position, "bad-print",
                               "print cannot show a value of type " + ir::to_string(type));
  }
}

Value* Body::extreme(const syntax::Call& call, bool is_minimum) {
  const Type* type = type_of(call);
  const std::string name = is_minimum ? "min" : "max";
  Value* best = nullptr;
  for (Value* next : builtin_arguments(call)) {
    next = retype(next, type);
    if (!best) {
      best = next;
    } else if (type->is_integer()) {
      best = emit(Op::choose, type,
                  {is_minimum ? compare(Op::less, next, best) : compare(Op::less, best, next), next, best});
    } else {
      const char* kind =
          type->is(Kind::string) ? "String" : (type->is(Kind::float32) ? "Float32" : "Float64");
      best = retype(call_runtime(name + kind, {best, next}), type);
    }
  }
  return best;
}

// unsafe.Slice and unsafe.String.
Value* Body::unsafe_sequence(const syntax::Call& call) {
  const Type* type = type_of(call);
  const bool is_string = type->is(Kind::string);
  const Type* item = is_string ? types.basic(Kind::uint8) : type->element;
  const char* too_long = is_string ? "panicStringLength" : "panicSliceLength";
  const Values arguments = builtin_arguments(call);
  Value* data = retype(arguments[0], types.address());
  const auto sequence = [&](Value* length) {
    return is_string ? compose(type, {data, length}) : whole_slice(type, data, length);
  };
  // The library vouches for its own lengths.
  if (origin_.package && lowerer_.is_library(*origin_.package))
    return sequence(convert(arguments[1], types.integer()));
  Value* length = checked_count(arguments[1], most_elements(item), too_long);
  Value* is_empty = compare(Op::equal, length, integer(0));
  check_runtime(binary(Op::bit_or, is_empty, logical_not(is_null(data))),
                is_string ? "panicStringNil" : "panicSliceNil");
  Value* room = emit(Op::negate, types.word(), {convert(data, types.word())});
  check_runtime(
      compare(Op::below_equal, binary(Op::multiply, convert(length, types.word()), size_of(item)), room),
      too_long);
  return sequence(length);
}

Value* Body::offset_of(const syntax::Selector& selector) {
  const Type* type = type_of(*selector.operand);
  if (type->is(Kind::pointer)) type = type->element;
  uint64_t offset = 0;
  for (const uint32_t index : selector.selection->path) {
    offset += type->offset(index);
    type = type->part(index);
  }
  return program.constant(types.word(), offset);
}

}  // namespace vole::lower
