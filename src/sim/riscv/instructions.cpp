// The interpreter's loop, and the I, M and A instructions.

#include <algorithm>
#include <utility>

#include "sim/riscv/compressed.h"
#include "sim/riscv/hart.h"

namespace vole::sim::riscv {
namespace {

[[gnu::always_inline]] inline uint32_t compute(unsigned function, bool alternate, uint32_t a, uint32_t b) {
  switch (function) {
    case 0: return alternate ? a - b : a + b;
    case 1: return a << (b % 32);
    case 2: return flag(as_signed(a) < as_signed(b), 0);
    case 3: return flag(a < b, 0);
    case 4: return a ^ b;
    case 5: return alternate ? static_cast<uint32_t>(as_signed(a) >> (b % 32)) : a >> (b % 32);
    case 6: return a | b;
    default: return a & b;
  }
}

uint32_t branch_offset(uint32_t op) {
  return sign_extend(
      (bits(op, 31, 31) << 12) | (bits(op, 7, 7) << 11) | (bits(op, 30, 25) << 5) | (bits(op, 11, 8) << 1),
      13);
}

uint32_t jump_offset(uint32_t op) {
  return sign_extend(
      (bits(op, 31, 31) << 20) | (op & 0xff000) | (bits(op, 20, 20) << 11) | (bits(op, 30, 21) << 1), 21);
}

std::optional<uint32_t> atomic_result(unsigned kind, uint32_t old, uint32_t value) {
  switch (kind) {
    case 0x00: return old + value;
    case 0x01: return value;
    case 0x04: return old ^ value;
    case 0x08: return old | value;
    case 0x0c: return old & value;
    case 0x10: return std::min(as_signed(old), as_signed(value));
    case 0x14: return std::max(as_signed(old), as_signed(value));
    case 0x18: return std::min(old, value);
    case 0x1c: return std::max(old, value);
    default: return std::nullopt;
  }
}

}  // namespace

[[gnu::always_inline]] inline uint32_t Hart::load_value(uint32_t op) {
  const uint32_t address = x_[rs1(op)] + immediate(op);
  ++cycles_;
  switch (function(op)) {
    case 0: return sign_extend(load<uint8_t>(address), 8);
    case 1: return sign_extend(load<uint16_t>(address), 16);
    case 2: return load<uint32_t>(address);
    case 4: return load<uint8_t>(address);
    case 5: return load<uint16_t>(address);
    default: illegal();
  }
}

[[gnu::always_inline]] inline void Hart::store_value(uint32_t op) {
  const uint32_t address = x_[rs1(op)] + store_offset(op);
  switch (function(op)) {
    case 0: store<uint8_t>(address, x_[rs2(op)]); break;
    case 1: store<uint16_t>(address, x_[rs2(op)]); break;
    case 2: store<uint32_t>(address, x_[rs2(op)]); break;
    default: illegal();
  }
}

[[gnu::always_inline]] inline bool Hart::branch_taken(uint32_t op) {
  const uint32_t a = x_[rs1(op)];
  const uint32_t b = x_[rs2(op)];
  switch (function(op)) {
    case 0: return a == b;
    case 1: return a != b;
    case 4: return as_signed(a) < as_signed(b);
    case 5: return as_signed(a) >= as_signed(b);
    case 6: return a < b;
    case 7: return a >= b;
    default: illegal();
  }
}

[[gnu::always_inline]] inline uint32_t Hart::immediate_operation(uint32_t op) {
  if (function(op) == 0) return x_[rs1(op)] + immediate(op);
  const bool shifts = function(op) % 4 == 1;
  if (shifts && op >> 25 != 0 && (op >> 25 != 0x20 || function(op) != 5)) illegal();
  return compute(function(op), bit(op, 30), x_[rs1(op)], immediate(op));
}

[[gnu::always_inline]] inline uint32_t Hart::register_operation(uint32_t op) {
  if (op >> 25 == 1) return multiply_or_divide(op);
  if (op >> 25 != 0 && (op >> 25 != 0x20 || function(op) % 5 != 0)) illegal();
  return compute(function(op), bit(op, 30), x_[rs1(op)], x_[rs2(op)]);
}

uint32_t Hart::multiply_or_divide(uint32_t op) {
  const uint32_t a = x_[rs1(op)];
  const uint32_t b = x_[rs2(op)];
  const int64_t signed_a = as_signed(a);
  const int64_t signed_b = as_signed(b);
  cycles_ += function(op) < 4 ? 1 : 16;
  switch (function(op)) {
    case 0: return a * b;
    case 1: return (signed_a * signed_b) >> 32;
    case 2: return (signed_a * int64_t{b}) >> 32;
    case 3: return (uint64_t{a} * b) >> 32;
    case 4: return b == 0 ? ~0U : static_cast<uint32_t>(signed_a / signed_b);
    case 5: return b == 0 ? ~0U : a / b;
    case 6: return b == 0 ? a : static_cast<uint32_t>(signed_a % signed_b);
    default: return b == 0 ? a : a % b;
  }
}

uint32_t Hart::atomic(uint32_t op) {
  constexpr unsigned load_reserved = 2, store_conditional = 3;
  const unsigned kind = op >> 27;
  const uint32_t address = x_[rs1(op)];
  const bool known =
      kind == load_reserved ? rs2(op) == 0 : kind == store_conditional || atomic_result(kind, 0, 0);
  if (function(op) != 2 || !known) illegal();
  if (address % 4 != 0) raise_unaligned(address, kind == load_reserved ? Access::read : Access::write);
  cycles_ += 2;
  if (kind == store_conditional) {
    if (std::exchange(reservation_, std::nullopt) != address) return 1;
    store<uint32_t>(address, x_[rs2(op)]);
    return 0;
  }
  const uint32_t old = load<uint32_t>(address);
  if (const auto result = atomic_result(kind, old, x_[rs2(op)]))
    store<uint32_t>(address, *result);
  else
    reservation_ = address;
  return old;
}

[[gnu::always_inline]] inline void Hart::execute_one(uint32_t op) {
  uint32_t& destination = x_[rd(op)];
  switch (op & 0x7f) {
    case op_load: destination = load_value(op); break;
    case op_store: store_value(op); break;
    case op_immediate: destination = immediate_operation(op); break;
    case op_register: destination = register_operation(op); break;
    case op_lui: destination = op & 0xfffff000; break;
    case op_auipc: destination = pc_ + (op & 0xfffff000); break;
    case op_branch:
      if (!branch_taken(op)) break;
      next_pc_ = pc_ + branch_offset(op);
      ++cycles_;
      break;
    case op_jal:
      destination = std::exchange(next_pc_, pc_ + jump_offset(op));
      ++cycles_;
      break;
    case op_jalr:
      if (function(op) != 0) illegal();
      destination = std::exchange(next_pc_, (x_[rs1(op)] + immediate(op)) & ~1U);
      ++cycles_;
      break;
    case op_atomic: destination = atomic(op); break;
    case op_fence:
      if (function(op) > 1) illegal();
      break;
    case op_system: system(op); break;
    case op_load_float:
    case op_store_float:
    case op_fmadd:
    case op_fmsub:
    case op_fnmsub:
    case op_fnmadd:
    case op_float: execute_float(op); break;
    default: illegal();
  }
  x_[0] = 0;
}

void Hart::execute() {
  try {
    do {
      const uint32_t address = pc_ = next_pc_;
      uint32_t op = fetch(address);
      if ((op & 3) == 3) {
        op |= fetch(address + 2) << 16;
        next_pc_ = address + 4;
      } else {
        op = expansions_[op];
        next_pc_ = address + 2;
      }
      ++cycles_;
      ++instructions_;
      execute_one(op);
    } while (cycles_ < stop_);
  } catch (const Trap& trap) {
    next_pc_ = pc_;
    enter_trap(trap.cause, trap.value);
    if (next_pc_ == pc_)
      throw Violation("the core is stuck: the first instruction of its trap handler traps");
  }
}

}  // namespace vole::sim::riscv
