// Vole IR: three-address code in basic blocks, with Go's types.
//
// Each instruction defines at most one value, once. There are no phi nodes: a variable is an `alloc` that
// is loaded and stored, so no value outlives the loop iteration that made it. Values may be of any size.
// Whatever can fail in Go is a separate `check`; the other operations assume that it passed.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "ir/ops.h"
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
  // A large parameter, or a large value that is loaded, is copied unless this says that it can be used in
  // place.
  bool is_view = false;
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

  Effect effect() const { return operation(op).effect; }
  Use use(size_t operand) const { return operation(op).use(operand); }
  // The first operand that is used so, or null.
  Value* operand_used_as(Use wanted) const;
  // The address that the instruction itself writes to, or null.
  Value* written_address() const;
  // Whether memory that existed before it may be different after it.
  bool may_change_memory() const;

  // For a call or a check: the code, the function if it is named directly, and what it is given.
  Value* code() const { return operand_used_as(Use::called); }
  Function* callee() const;
  std::span<Value* const> arguments() const;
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
  bool arguments_stay = false;  // A foreign function that keeps none of its pointers.
  uint32_t read_only_parameters =
      0;                         // One bit for each pointer that a foreign function never writes through.
  bool is_runtime = false;       // Part of package runtime, which compiled code calls behind the user's back.
  bool keeps_uintptrs = false;   // What its callers convert to uintptr lives through the call.
  bool address_matters = false;  // It claims or forwards a panic, which knows it by its address.

  bool only_reads(size_t parameter) const {
    return parameter < 32 && (read_only_parameters >> parameter & 1) != 0;
  }
  // Whether, besides, there are no pointers in what it reads there, and it can pass the address on only as
  // its result.
  bool only_reads_bytes(size_t parameter) const;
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
  bool is_unwritten = false;         // Proven never to change, though it may be cheaper in RAM.
  bool is_variable = false;          // Declared in Go source.
  bool is_mergeable = false;         // Nothing depends on its address.
  const Constant* layout = nullptr;  // For the collector, where there is no type.

  const Type* described = nullptr;      // Set on a type's descriptor.
  std::vector<Function*> method_slots;  // Placed before a descriptor, going down.

  // What the initialisers that ran at build time did.
  bool was_allocated = false;       // One of them made this object.
  bool has_inner_pointers = false;  // Other data points at one of its fields.
  bool address_is_number = false;   // Its address was an integer, which the collector would not follow.
  bool is_exposed = false;          // It could be reached from an unsafe.Pointer.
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

// The value that an address was derived from by operations that stay inside one object.
Value* base_of(Value* address);

// Whether the value is too large for registers, and has memory of its own rather than a view of other memory.
bool owns_memory(const Value& value);

// Reads the low bytes of `bits` as the type does.
uint64_t truncate(uint64_t bits, const Type* type);
int64_t sign_extend(uint64_t bits, const Type* type);
uint64_t float_bits(double value, const Type* type);
double float_value(uint64_t bits, const Type* type);

}  // namespace vole::ir
