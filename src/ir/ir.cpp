#include "ir/ir.h"

#include <bit>
#include <utility>

namespace vole::ir {

Function* Instruction::callee() const {
  const Constant* code = operands[op == Op::check ? 1 : 0]->constant();
  return code && code->symbol ? code->symbol->function() : nullptr;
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

}  // namespace vole::ir
