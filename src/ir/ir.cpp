#include "ir/ir.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace vole::ir {

Value* Instruction::operand_used_as(Use wanted) const {
  const Operation& row = operation(op);
  for (size_t i = 0; i < row.use_count && i < operands.size(); ++i) {
    if (row.uses[i] == wanted) return operands[i];
  }
  return nullptr;
}

Value* Instruction::written_address() const {
  Value* address = operand_used_as(Use::written);
  return address ? address : operand_used_as(Use::updated);
}

bool Instruction::may_change_memory() const {
  switch (effect()) {
    case Effect::synchronizes:
    case Effect::runs_code: return true;
    case Effect::none:
    case Effect::points_inside:
    case Effect::allocates:
    case Effect::may_panic:
    case Effect::ends_block: break;
  }
  return is_volatile || written_address() || operand_used_as(Use::released);
}

Function* Instruction::callee() const {
  const Value* called = code();
  const Constant* known = called ? called->constant() : nullptr;
  return known && known->symbol ? known->symbol->function() : nullptr;
}

std::span<Value* const> Instruction::arguments() const {
  return std::span(operands).subspan(operation(op).use_count - 1);
}

Value* base_of(Value* address) {
  while (address->instruction() && address->instruction()->effect() == Effect::points_inside)
    address = address->instruction()->operands[0];
  return address;
}

bool owns_memory(const Value& value) {
  if (!value.type->lives_in_memory() || value.is_view || value.constant()) return false;
  const Instruction* instruction = value.instruction();
  return !instruction || (instruction->op != Op::extract && instruction->op != Op::retype);
}

void Function::ensure_lowered() {
  if (lower) std::exchange(lower, nullptr)();
}

void Data::put_bits(uint32_t offset, uint64_t bits, uint32_t size) {
  if (bytes.size() < offset + size) {
    if (bits == 0 && bytes.size() <= offset) return;
    bytes.resize(offset + size);
  }
  for (uint32_t i = 0; i < size; ++i) bytes[offset + i] = static_cast<char>(bits >> (8 * i));
}

void Data::put_pointer(uint32_t offset, Symbol* symbol, int32_t addend) {
  if (symbol) {
    pointers[offset] = {symbol, addend};
  } else {
    put_bits(offset, static_cast<uint32_t>(addend), word_size);
  }
}

uint64_t truncate(uint64_t bits, const Type* type) {
  return type->size() >= 8 ? bits : bits & ((uint64_t{1} << (8 * type->size())) - 1);
}

int64_t sign_extend(uint64_t bits, const Type* type) {
  const uint64_t spare = 64 - (8 * type->size());
  return static_cast<int64_t>(bits << spare) >> spare;
}

uint64_t float_bits(double value, const Type* type) {
  if (type->is(Kind::float32)) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::bit_cast<uint64_t>(value);
}

double float_value(uint64_t bits, const Type* type) {
  if (type->is(Kind::float32)) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

bool Function::only_reads_bytes(size_t parameter) const {
  const auto has_room_for_pointer = [](const Value* each) {
    const Type* pointee = each->type->element;
    return each->type->has_pointers() && (!pointee || pointee->has_pointers());
  };
  return only_reads(parameter) && arguments_stay && std::ranges::none_of(parameters, has_room_for_pointer);
}

}  // namespace vole::ir
