#include "lower/intrinsics.h"

#include <array>

#include "lower/body.h"

namespace vole::lower {
namespace {

using ir::Op;
using ir::Value;
using Values = std::vector<Value*>;

template <Op op>
Value* plain(Body& body, const Values& parameters) {
  return body.emit(op, body.function.result, parameters);
}

template <Op op>
Value* atomic(Body& body, const Values& parameters) {
  body.check_not_nil(parameters[0]);
  return plain<op>(body, parameters);
}

Value* atomic_add(Body& body, const Values& parameters) {
  return body.binary(Op::add, atomic<Op::atomic_add>(body, parameters), parameters[1]);
}

// No nil check: a device may well have a register at address 0.
template <Op op>
Value* volatile_access(Body& body, const Values& parameters) {
  ir::Instruction* access = body.emit(op, body.function.result, parameters);
  access->is_volatile = true;
  return access;
}

Value* keep_alive(Body& body, const Values& parameters) {
  return body.emit(Op::keep, body.types.nothing(), {body.extract(parameters[0], ir::value_part)});
}

Value* type_for(Body& body, const Values&) {
  return body.retype(body.descriptor(body.origin().instantiation->function_arguments[0]),
                     body.function.result);
}

template <Op op>
Value* count_zeros(Body& body, const Values& parameters) {
  return body.convert(body.emit(op, parameters[0]->type, parameters), body.types.integer());
}

Value* bit_length(Body& body, const Values& parameters) {
  Value* width = body.integer(static_cast<int64_t>(8 * parameters[0]->type->size()));
  return body.binary(Op::subtract, width, count_zeros<Op::count_leading_zeros>(body, parameters));
}

struct Entry {
  std::string_view name;  // With a * at the end, any function without a body whose name starts so.
  Intrinsic write;
};

constexpr std::array entries = std::to_array<Entry>({
    {"runtime.alloc", plain<Op::alloc_bytes>},
    {"runtime.memmove", plain<Op::move>},
    {"runtime.memzero", plain<Op::clear>},
    {"runtime.KeepAlive", keep_alive},
    {"internal/abi.NoEscape", plain<Op::hide>},
    {"internal/abi.AllTypes", plain<Op::all_types>},
    {"internal/abi.TypeFor", type_for},
    {"sync/atomic.Load*", atomic<Op::atomic_load>},
    {"sync/atomic.Store*", atomic<Op::atomic_store>},
    {"sync/atomic.Swap*", atomic<Op::atomic_swap>},
    {"sync/atomic.Add*", atomic_add},
    {"sync/atomic.And*", atomic<Op::atomic_and>},
    {"sync/atomic.Or*", atomic<Op::atomic_or>},
    {"sync/atomic.CompareAndSwap*", atomic<Op::atomic_compare_swap>},
    {"runtime/volatile.LoadUint*", volatile_access<Op::load>},
    {"runtime/volatile.StoreUint*", volatile_access<Op::store>},
    // Go's own versions of these read tables.
    {"math/bits.Len8", bit_length},
    {"math/bits.Len16", bit_length},
    {"math/bits.Len32", bit_length},
    {"math/bits.Len64", bit_length},
    {"math/bits.TrailingZeros", count_zeros<Op::count_trailing_zeros>},
    {"math/bits.TrailingZeros8", count_zeros<Op::count_trailing_zeros>},
    {"math/bits.TrailingZeros16", count_zeros<Op::count_trailing_zeros>},
    {"math/bits.TrailingZeros32", count_zeros<Op::count_trailing_zeros>},
    {"math/bits.TrailingZeros64", count_zeros<Op::count_trailing_zeros>},
});

}  // namespace

Intrinsic find_intrinsic(std::string_view qualified_name, bool has_body) {
  for (const auto& [name, write] : entries) {
    if (name.ends_with('*') ? !has_body && qualified_name.starts_with(name.substr(0, name.size() - 1))
                            : qualified_name == name) {
      return write;
    }
  }
  return nullptr;
}

}  // namespace vole::lower
