// The operations of Vole IR, and the one table of what each does with its operands.
//
// A pass never guesses at an operation. It asks what the operation does with each operand, and handles every
// kind of `Use` in a switch that has no default. So a new operation does not compile until it has its row in
// ops.cpp, and a new kind of use does not compile until every pass has decided what it means.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace vole::ir {

// clang-format off
enum class Op : uint8_t {
  // Memory.
  alloc,           // A new, zeroed `subject`. On the heap unless `on_stack`. `index` counts parameters from 1.
  alloc_bytes,     // (size, layout) on the heap; `subject`, if set, is the type of its elements.
  load,            // (address)
  store,           // (address, value)
  move,            // (to, from, size), which may overlap; `subject`, if set, is the type of the elements.
  clear,           // (address, size), with `subject` as for move.
  field,           // (address) of part `index` of a `subject`.
  element,         // (address, index) among values of type `subject`.
  offset,          // (address, bytes), which may leave the object.
  atomic_load, atomic_store, atomic_swap, atomic_add, atomic_and, atomic_or,  // (address[, value]): the old value
  atomic_compare_swap,  // (address, old, new): whether it swapped

  // Values.
  compose,         // (parts...)
  extract,         // (aggregate): its part `index`.
  retype,          // (value) as another type that is laid out alike.
  expose,          // (pointer to a `subject`) as an unsafe.Pointer, through which anything may be done.
  reinterpret,     // (unsafe.Pointer) as a pointer to a `subject`, whatever the memory really holds.
  convert,         // (number or address) to another such type.
  choose,          // (condition, if true, if false), of scalars.
  add, subtract, multiply, divide, remainder, bit_and, bit_or, bit_xor,
  shift_left, shift_right,  // The count may have any integer type, and is read as unsigned.
  negate, count_leading_zeros, count_trailing_zeros,
  equal, not_equal, less, less_equal,
  below, below_equal,  // Unsigned, whatever the type.

  // Calls and interfaces.
  call,            // (code, arguments...). If `subject` is set, a func value of that type is the last argument.
  bind,            // (closure, code): the func value, once the closure is filled in.
  promote,         // (interface): itself or, for a struct that reflect.StructOf made, the field with its methods.
  method,          // (descriptor): the code of `selector` for that type.
  is_type,         // (descriptor): whether it is that of `subject`.
  implements,      // (descriptor): whether it is not nil and has the methods of `subject`.
  check,           // (condition, function, arguments...): unless it holds, calls the function, which panics.
  assembly,        // (inputs...) with `text` as the template. The result, if any, is operand 0 there.

  // Facts about the whole program, and instructions to the passes.
  reached,         // (function): whether anything else reaches it.
  all_types,       // A slice of every descriptor.
  escape,          // (value): what it points to lives on the heap.
  hide,            // (address): the same address, unseen by escape analysis.
  keep,            // (address): the memory is in use here, and up to date at every call.
  release,         // (alloc or large value): its room in the frame is free until it is made again.

  // The last instruction of each block.
  jump, branch, return_, unreachable,
};
// clang-format on

constexpr size_t op_count = static_cast<size_t>(Op::unreachable) + 1;

// What an operation does with one operand.
enum class Use : uint8_t {
  inspected,      // Its bits are looked at. No address in it gets anywhere.
  named,          // It is a symbol that is asked about, and is not thereby reached.
  read,           // What is at this address goes to the memory that is written, or else to the result.
  written,        // The memory at this address is overwritten.
  updated,        // What is at this address goes to the result, and is overwritten.
  stored,         // It goes to the memory that is written.
  forwarded,      // The result may hold any address that it holds, as a pointer or as an integer.
  exposed,        // It is forwarded, and the type of what it points to no longer limits who writes there.
  reinterpreted,  // It is forwarded, and the pointers at this address may be read as something else.
  hidden,         // It is forwarded, but the author vouches that the result does not outlive it.
  enclosed,       // It is forwarded, and is the last argument of the function that is bound.
  bound,          // It is a function that may be called through the result.
  called,         // It is code that runs.
  argument,       // The code that is called gets it.
  returned,       // The caller gets it.
  pinned,         // What it points to must outlive this frame, and stay where it is.
  kept,           // What it points to is read, here and at any call that follows.
  released,       // Its room in the frame may be given to something else.
  surrendered,    // Code that we cannot see gets it, and may keep it and write through it.
};

// What an operation does that its operands do not show.
enum class Effect : uint8_t {
  none,
  points_inside,  // None either, and the result is an address in the object that operand 0 points into.
  allocates,      // The result is new memory.
  synchronizes,   // Afterwards, any memory may show what other threads have written.
  runs_code,      // Other code runs, which may read and write any memory that it can reach.
  may_panic,      // If it goes on to the next instruction, it has done nothing.
  ends_block,
};

struct Operation {
  static constexpr size_t most_uses = 3;

  std::string_view name;
  Effect effect = Effect::none;
  std::array<Use, most_uses> uses{};
  uint8_t use_count = 0;
  bool repeats_last = false;  // The last use is for any number of operands, or none.

  Use use(size_t operand) const { return uses[operand < use_count ? operand : use_count - 1]; }
  bool takes(size_t operands) const {
    return repeats_last ? operands + 1 >= use_count : operands == use_count;
  }
};

const Operation& operation(Op op);

}  // namespace vole::ir
