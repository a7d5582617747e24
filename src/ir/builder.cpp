#include "ir/builder.h"

#include <algorithm>
#include <cassert>

namespace vole::ir {
namespace {

const Constant* number(const Value* value) {
  const Constant* constant = value->constant();
  return constant && !constant->symbol && !constant->type->is_float() ? constant : nullptr;
}

bool is_zero(const Value* value) { return value->constant() && value->constant()->is_zero(); }

}  // namespace

Builder::Builder(Program& program, Function& function)
    : program(program),
      types(program.types),
      function(function),
      block(program.add_block(function)),
      position(function.position) {}

bool Builder::is_open() const {
  return block->instructions.empty() || block->terminator()->effect() != Effect::ends_block;
}

Instruction* Builder::emit(Op op, const Type* type, std::vector<Value*> operands, const Type* subject) {
  if (!is_open()) block = add_block();  // Dead code, which nothing will reach.
  Instruction* instruction = program.add_instruction(function, op, type);
  instruction->operands = std::move(operands);
  instruction->subject = subject;
  instruction->position = position;
  block->instructions.push_back(instruction);
  return instruction;
}

Value* Builder::string(std::string_view text, const Type* type) {
  if (!type) type = types.string();
  if (text.empty()) return program.zero(type);
  return compose(type, {program.address_of(program.bytes(text)), integer(static_cast<int64_t>(text.size()))});
}

Instruction* Builder::alloc(const Type* type, std::string_view name) {
  Instruction* slot = emit(Op::alloc, types.address(), {}, type);
  slot->loop_depth = loop_depth;
  slot->text = name;
  return slot;
}

Value* Builder::spill(Value* value) {
  Value* slot = alloc(value->type);
  if (!is_zero(value)) store(slot, value);
  return slot;
}

Value* Builder::load(Value* address, const Type* type) {
  if (type->size() == 0) return program.zero(type);
  return emit(Op::load, type, {address});
}

void Builder::store(Value* address, Value* value) {
  if (value->type->size() > 0) emit(Op::store, types.nothing(), {address, value});
}

Value* Builder::field(Value* address, const Type* aggregate, size_t index) {
  const Constant* base = address->constant();
  if (base && base->symbol && !base->symbol->global()->described) {
    return program.address_of(base->symbol, base->bits + aggregate->offset(index));
  }
  Instruction* result = emit(Op::field, types.address(), {address}, aggregate);
  result->index = index;
  return result;
}

Value* Builder::element(Value* address, const Type* element_type, Value* index) {
  const Constant* base = address->constant();
  if (base && base->symbol && number(index)) {
    return program.address_of(base->symbol, base->bits + (number(index)->bits * element_type->size()));
  }
  return emit(Op::element, types.address(), {address, index}, element_type);
}

Value* Builder::compose(const Type* type, std::vector<Value*> parts) {
  assert(parts.size() == type->part_count());
  if (std::ranges::all_of(parts, is_zero)) return program.zero(type);
  return emit(Op::compose, type, std::move(parts));
}

Value* Builder::extract(Value* aggregate, size_t index) {
  const Type* type = aggregate->type->part(index);
  if (aggregate->constant()) return program.zero(type);
  if (Instruction* composed = made_by(aggregate, Op::compose)) return retype(composed->operands[index], type);
  Instruction* part = emit(Op::extract, type, {aggregate});
  part->index = index;
  return part;
}

Value* Builder::retype(Value* value, const Type* type) {
  if (value->type == type) return value;
  if (const Constant* known = value->constant()) {
    Constant* result = program.constant(type, known->bits);
    result->symbol = known->symbol;
    return result;
  }
  return emit(Op::retype, type, {value});
}

Value* Builder::convert(Value* value, const Type* type) {
  const Type* from = value->type;
  const bool same_width = from->size() == type->size();
  if (from->kind == type->kind || (from->is_address() && type->is_address()) ||
      (from->is_integer() && type->is_integer() && same_width)) {
    return retype(value, type);
  }
  if (number(value) && !type->is_float()) {
    const uint64_t bits = number(value)->bits;
    return program.constant(type, from->is_signed() ? sign_extend(bits, from) : bits);
  }
  return emit(Op::convert, type, {value});
}

Value* Builder::binary(Op op, Value* left, Value* right) {
  if (number(left) && number(right)) {
    const uint64_t a = number(left)->bits;
    const uint64_t b = number(right)->bits;
    if (op == Op::add) return program.constant(left->type, a + b);
    if (op == Op::subtract) return program.constant(left->type, a - b);
    if (op == Op::multiply) return program.constant(left->type, a * b);
    if (op == Op::bit_xor) return program.constant(left->type, a ^ b);
  }
  if ((op == Op::add || op == Op::subtract) && number(right) && is_zero(right)) return left;
  return emit(op, left->type, {left, right});
}

Value* Builder::compare(Op op, Value* left, Value* right) {
  if (number(left) && number(right)) {
    const uint64_t a = number(left)->bits;
    const uint64_t b = number(right)->bits;
    if (op == Op::equal) return boolean(a == b);
    if (op == Op::not_equal) return boolean(a != b);
    if (op == Op::below) return boolean(a < b);
    if (op == Op::below_equal) return boolean(a <= b);
  }
  if (op == Op::below_equal && (is_zero(left) || left == right)) return boolean(true);
  return emit(op, types.boolean(), {left, right});
}

Value* Builder::call(Function* callee, std::vector<Value*> arguments) {
  assert(arguments.size() == callee->parameters.size());
  arguments.insert(arguments.begin(), program.address_of(callee));
  return emit(Op::call, callee->result, std::move(arguments));
}

void Builder::check(Value* condition, Function* fault, std::vector<Value*> arguments) {
  assert(arguments.size() == fault->parameters.size());
  if (number(condition) && !is_zero(condition)) return;
  arguments.insert(arguments.begin(), {condition, program.address_of(fault)});
  emit(Op::check, types.nothing(), std::move(arguments));
}

void Builder::jump(Block* target) { emit(Op::jump, types.nothing())->targets[0] = target; }

void Builder::branch(Value* condition, Block* if_true, Block* if_false) {
  if (number(condition)) {
    jump(is_zero(condition) ? if_false : if_true);
  } else {
    emit(Op::branch, types.nothing(), {condition})->targets = {if_true, if_false};
  }
}

void Builder::return_value(Value* result) {
  Instruction* instruction = emit(Op::return_, types.nothing());
  if (result && result->type != types.nothing()) instruction->operands.push_back(result);
}

void Builder::continue_in(Block* next) {
  if (is_open()) jump(next);
  block = next;
}

}  // namespace vole::ir
