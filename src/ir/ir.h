// Vole IR: three-address code in basic blocks, with Go's types.
//
// Each instruction defines at most one value, once. There are no phi nodes: a variable is an `alloc` that
// is loaded and stored, so no value outlives the loop iteration that made it. Values may be of any size.
// Whatever can fail in Go is a separate `check`; the other operations assume that it passed.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ir/type.h"
#include "support/source.h"

namespace vole::ir {

struct Block;
struct Function;
struct Global;

// A function or a piece of data.
struct Symbol {
  bool is_function = false;
  bool is_foreign = false;  // Defined in C or by the linker, under exactly this name.
  bool is_live = false;     // Found by the last run of find_reachable.
  std::string name;
  std::string section;
  Position position;

  Function* function();
  Global* global();
};

enum class Form : uint8_t { constant, parameter, instruction };

struct Constant;
struct Instruction;

struct Value {
  Form form = Form::constant;
  uint32_t id = 0;  // Counts a function's parameters and instructions from 0.
  const Type* type = nullptr;

  const Constant* constant() const;
  Instruction* instruction();
  const Instruction* instruction() const;
};

// A scalar's bits, plus the symbol's address if there is one. For any other type, the zero value.
struct Constant : Value {
  uint64_t bits = 0;  // Zero-extended.
  Symbol* symbol = nullptr;

  bool is_zero() const { return bits == 0 && !symbol; }
};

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
  retype,          // (value) as another type that is laid out alike. `subject`, if set, is made unsafe.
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

  // The last instruction of each block.
  jump, branch, return_, unreachable,
};
// clang-format on

struct Instruction : Value {
  Op op{};
  bool on_stack = false;
  bool is_scratch = false;  // An alloc that is not zeroed, and gives null rather than use the heap.
  bool is_volatile = false;
  // How many loops are around an alloc. A pointer kept at a lesser depth outlives the iteration.
  uint16_t loop_depth = 0;
  uint32_t index = 0;
  Position position;
  std::vector<Value*> operands;
  const Type* subject = nullptr;
  const Selector* selector = nullptr;
  std::array<Block*, 2> targets{};  // A branch takes the first if its operand is true.
  std::string_view text;            // Also the variable that an alloc is for.

  // The function that a call or check names directly, or null.
  Function* callee() const;
};

struct Block {
  uint32_t id = 0;
  std::vector<Instruction*> instructions;

  Instruction* terminator() const { return instructions.back(); }
};

enum class Inlining : uint8_t { automatic, always, never };

// A method's receiver is its first parameter. The code of a func value has the closure as its last.
struct Function : Symbol {
  std::vector<Value*> parameters;
  const Type* result = nullptr;
  std::vector<Block*> blocks;  // The entry comes first.
  uint32_t value_count = 0;
  uint32_t block_count = 0;
  // For debuggers: each block of the source as a range of instructions' ids, outer ones first.
  std::vector<std::pair<uint32_t, uint32_t>> scopes;

  std::function<void()> lower;         // Makes the body. Empty once it has run.
  std::string exported_as;             // Its name for C.
  const Type* closure_type = nullptr;  // The func type whose code this is.
  Inlining inlining = Inlining::automatic;
  bool is_interrupt = false;       // Entered by the hardware itself.
  bool handles_interrupt = false;  // Claimed through interrupt.New.
  bool forbids_heap = false;
  bool arguments_stay = false;   // A foreign function that keeps none of its pointers.
  bool keeps_uintptrs = false;   // What its callers convert to uintptr lives through the call.
  bool address_matters = false;  // It claims or forwards a panic, which knows it by its address.

  void ensure_lowered();
};

struct Pointee {
  Symbol* symbol = nullptr;
  int32_t addend = 0;

  bool operator==(const Pointee&) const = default;
};

// Bytes, some of whose words are addresses.
struct Data {
  std::string bytes;                     // May be shorter than the object: the rest is zero.
  std::map<uint32_t, Pointee> pointers;  // By offset. The bytes under them are zero.

  void put_bits(uint32_t offset, uint64_t bits, uint32_t size);
  void put_pointer(uint32_t offset, Symbol* symbol, int32_t addend = 0);
};

struct Global : Symbol {
  const Type* type = nullptr;  // Null for tables and raw memory.
  uint32_t size = 0;
  uint32_t alignment = 1;
  Data data;
  bool read_only = false;
  bool is_variable = false;          // Declared in Go source.
  bool is_mergeable = false;         // Nothing depends on its address.
  const Constant* layout = nullptr;  // For the collector, where there is no type.

  const Type* described = nullptr;      // Set on a type's descriptor.
  std::vector<Function*> method_slots;  // Placed before a descriptor, going down.
  bool has_inner_pointers = false;      // Other data points at one of its fields.
};

inline Function* Symbol::function() { return is_function ? static_cast<Function*>(this) : nullptr; }
inline Global* Symbol::global() { return is_function ? nullptr : static_cast<Global*>(this); }

inline const Constant* Value::constant() const {
  return form == Form::constant ? static_cast<const Constant*>(this) : nullptr;
}
inline Instruction* Value::instruction() {
  return form == Form::instruction ? static_cast<Instruction*>(this) : nullptr;
}
inline const Instruction* Value::instruction() const {
  return form == Form::instruction ? static_cast<const Instruction*>(this) : nullptr;
}

// The instruction that made the value, if it has this operation.
inline Instruction* made_by(Value* value, Op op) {
  Instruction* instruction = value->instruction();
  return instruction && instruction->op == op ? instruction : nullptr;
}

// Reads the low bytes of `bits` as the type does.
uint64_t truncate(uint64_t bits, const Type* type);
int64_t sign_extend(uint64_t bits, const Type* type);
uint64_t float_bits(double value, const Type* type);
double float_value(uint64_t bits, const Type* type);

}  // namespace vole::ir
