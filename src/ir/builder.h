#pragma once

#include <vector>

#include "ir/program.h"

namespace vole::ir {

// Appends instructions to a function, and folds those whose result is already known.
class Builder {
 public:
  Builder(Program& program, Function& function);

  Program& program;
  TypeTable& types;
  Function& function;
  Block* block;  // Where instructions go.
  Position position;
  uint16_t loop_depth = 0;

  Instruction* emit(Op op, const Type* type, std::vector<Value*> operands = {},
                    const Type* subject = nullptr);

  Value* integer(int64_t value) { return program.constant(types.integer(), value); }
  Value* boolean(bool value) { return program.constant(types.boolean(), value ? 1 : 0); }
  Value* null() { return program.zero(types.address()); }
  Value* string(std::string_view text, const Type* type = nullptr);
  Value* size_of(const Type* type) { return program.constant(types.word(), type->size()); }
  Value* descriptor(const Type* type) { return program.address_of(program.descriptor(type)); }

  Instruction* alloc(const Type* type, std::string_view name = {});
  Value* spill(Value* value);  // The address of a copy.
  Value* load(Value* address, const Type* type);
  void store(Value* address, Value* value);
  Value* field(Value* address, const Type* aggregate, size_t index);
  Value* element(Value* address, const Type* element_type, Value* index);

  Value* compose(const Type* type, std::vector<Value*> parts);
  Value* extract(Value* aggregate, size_t index);
  Value* retype(Value* value, const Type* type);
  Value* convert(Value* value, const Type* type);
  Value* binary(Op op, Value* left, Value* right);
  Value* compare(Op op, Value* left, Value* right);
  Value* logical_not(Value* value) { return binary(Op::bit_xor, value, program.constant(value->type, 1)); }
  Value* is_null(Value* address) { return compare(Op::equal, address, program.zero(address->type)); }

  Value* call(Function* callee, std::vector<Value*> arguments);
  void check(Value* condition, Function* fault, std::vector<Value*> arguments = {});

  Block* add_block() { return program.add_block(function); }
  bool is_open() const;  // Whether the block still lacks its terminator.
  void jump(Block* target);
  void branch(Value* condition, Block* if_true, Block* if_false);
  void return_value(Value* result);  // Null if there is none.
  void unreachable() { emit(Op::unreachable, types.nothing()); }
  void continue_in(Block* next);  // Jumps there if the block is open, and goes on there.

  template <class Body>
  void when(Value* condition, Body body) {
    Block* then = add_block();
    Block* after = add_block();
    branch(condition, then, after);
    block = then;
    body();
    continue_in(after);
  }
};

}  // namespace vole::ir
