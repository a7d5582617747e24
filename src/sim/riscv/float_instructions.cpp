// The F extension.

#include "sim/riscv/compressed.h"
#include "sim/riscv/hart.h"

namespace vole::sim::riscv {
namespace {

constexpr uint32_t sign = SoftFloat::sign_bit;
using Order = SoftFloat::Order;

uint32_t classify(uint32_t value) {
  if (SoftFloat::is_nan(value)) return SoftFloat::is_signalling(value) ? 0x100 : 0x200;
  const uint32_t magnitude = value & ~sign;
  // Zero, subnormal, normal or infinite.
  const unsigned size =
      flag(magnitude != 0, 0) + flag(magnitude >= 0x00800000, 0) + flag(magnitude == 0x7f800000, 0);
  return 1U << (bit(value, 31) ? 3 - size : 4 + size);
}

}  // namespace

uint32_t Hart::fcsr() const {
  const SoftFloat::Flags& flags = float_.flags;
  return (rounding_mode_ << 5) | flag(flags.invalid, 4) | flag(flags.divide_by_zero, 3) |
         flag(flags.overflow, 2) | flag(flags.underflow, 1) | flag(flags.inexact, 0);
}

void Hart::set_fcsr(uint32_t value) {
  rounding_mode_ = bits(value, 7, 5);
  float_.flags = {.invalid = bit(value, 4),
                  .divide_by_zero = bit(value, 3),
                  .overflow = bit(value, 2),
                  .underflow = bit(value, 1),
                  .inexact = bit(value, 0)};
}

void Hart::require_fpu() {
  if ((csr_.mstatus & fs_mask) != 0) return;
  if (options_.strict) throw Violation("a floating-point instruction while mstatus.FS has the FPU off");
  illegal();
}

void Hart::select_rounding(uint32_t op) {
  const unsigned mode = function(op) == 7 ? rounding_mode_ : function(op);
  if (mode > static_cast<unsigned>(Rounding::nearest_away)) illegal();
  float_.rounding = static_cast<Rounding>(mode);
}

void Hart::execute_float(uint32_t op) {
  const unsigned opcode = op & 0x7f;
  const bool transfers = opcode == op_load_float || opcode == op_store_float;
  if (transfers ? function(op) != 2 : bits(op, 26, 25) != 0) illegal();  // Not single precision.
  require_fpu();
  if (opcode == op_store_float) {
    store<uint32_t>(x_[rs1(op)] + store_offset(op), f_[rs2(op)]);
    return;
  }
  ++cycles_;
  if (opcode == op_load_float) {
    f_[rd(op)] = load<uint32_t>(x_[rs1(op)] + immediate(op));
  } else if (opcode == op_float) {
    float_operation(op);
  } else {
    select_rounding(op);
    f_[rd(op)] = float_.multiply_add(f_[rs1(op)] ^ flag(bit(op, 3), 31), f_[rs2(op)],
                                     f_[op >> 27] ^ flag(bit(op, 2), 31));
  }
  csr_.mstatus |= fs_mask;
}

uint32_t Hart::float_extreme(uint32_t a, uint32_t b, bool maximum) {
  const Order order = float_.compare(a, b, false);
  if (SoftFloat::is_nan(a)) return SoftFloat::is_nan(b) ? SoftFloat::default_nan : b;
  if (SoftFloat::is_nan(b)) return a;
  if (order == Order::equal) return maximum ? a & b : a | b;  // Tells the zeros apart.
  return (order == Order::greater) == maximum ? a : b;
}

void Hart::float_operation(uint32_t op) {
  uint32_t& destination = f_[rd(op)];
  const uint32_t a = f_[rs1(op)];
  const uint32_t b = f_[rs2(op)];
  const uint32_t integer = x_[rs1(op)];
  const unsigned kind = op >> 27;
  if (kind <= 0x03 || kind == 0x0b || kind == 0x18 || kind == 0x1a) select_rounding(op);
  if (kind == 0x03 || kind == 0x0b) cycles_ += 16;
  switch (kind) {
    case 0x00: destination = float_.add(a, b); break;
    case 0x01: destination = float_.subtract(a, b); break;
    case 0x02: destination = float_.multiply(a, b); break;
    case 0x03: destination = float_.divide(a, b); break;
    case 0x04: {  // FSGNJ, FSGNJN, FSGNJX
      if (function(op) > 2) illegal();
      const std::array signs{b, ~b, a ^ b};
      destination = merge_bits(a, signs[function(op)], sign);
      break;
    }
    case 0x05:
      if (function(op) > 1) illegal();
      destination = float_extreme(a, b, function(op) == 1);
      break;
    case 0x0b:
      if (rs2(op) != 0) illegal();
      destination = float_.square_root(a);
      break;
    case 0x1a:
      if (rs2(op) > 1) illegal();
      destination = float_.from_integer(rs2(op) == 0 ? int64_t{as_signed(integer)} : int64_t{integer});
      break;
    case 0x1e:
      if (rs2(op) != 0 || function(op) != 0) illegal();
      destination = integer;
      break;
    default: float_to_integer_register(op); break;
  }
}

void Hart::float_to_integer_register(uint32_t op) {
  const uint32_t a = f_[rs1(op)];
  const unsigned kind = op >> 27;
  if (kind == 0x14 && function(op) <= 2) {  // FLE, FLT, FEQ
    const Order order = float_.compare(a, f_[rs2(op)], function(op) != 2);
    x_[rd(op)] =
        flag((order == Order::less && function(op) != 2) || (order == Order::equal && function(op) != 1), 0);
  } else if (kind == 0x18 && rs2(op) <= 1) {
    const int64_t greatest = rs2(op) == 0 ? INT32_MAX : int64_t{UINT32_MAX};
    x_[rd(op)] = float_.to_integer(a, float_.rounding, rs2(op) == 0 ? INT32_MIN : 0, greatest, greatest);
  } else if (kind == 0x1c && rs2(op) == 0 && function(op) <= 1) {
    x_[rd(op)] = function(op) == 0 ? a : classify(a);
  } else {
    illegal();
  }
}

}  // namespace vole::sim::riscv
