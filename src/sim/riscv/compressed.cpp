#include "sim/riscv/compressed.h"

#include <array>

#include "sim/core/bits.h"

namespace vole::sim::riscv {
namespace {

constexpr unsigned zero = 0, ra = 1, sp = 2;
constexpr uint32_t illegal = 0;

uint32_t i_type(Opcode opcode, unsigned function, unsigned rd, unsigned rs1, uint32_t immediate) {
  return (immediate << 20) | (rs1 << 15) | (function << 12) | (rd << 7) | opcode;
}

uint32_t r_type(unsigned function, bool subtracts, unsigned rd, unsigned rs1, unsigned rs2) {
  return i_type(op_register, function, rd, rs1, rs2 | flag(subtracts, 10));
}

uint32_t store_word(Opcode opcode, unsigned base, unsigned source, uint32_t offset) {
  return i_type(opcode, 2, offset & 0x1f, base, (offset & ~0x1fU) | source);
}

uint32_t jump(unsigned link, uint32_t op) {
  const uint32_t sign = sign_extend(bits(op, 12, 12), 1);
  const uint32_t offset = (bits(op, 8, 8) << 10) | (bits(op, 10, 9) << 8) | (bits(op, 6, 6) << 7) |
                          (bits(op, 7, 7) << 6) | (bits(op, 2, 2) << 5) | (bits(op, 11, 11) << 4) |
                          (bits(op, 5, 3) << 1);
  return (sign & 0x801ff000) | (offset << 20) | (link << 7) | op_jal;
}

// The three-bit register fields name x8 to x15.
unsigned upper_register(uint32_t op) { return 8 + bits(op, 9, 7); }
unsigned lower_register(uint32_t op) { return 8 + bits(op, 4, 2); }

uint32_t branch_on_zero(unsigned function, uint32_t op) {
  const uint32_t sign = sign_extend(bits(op, 12, 12), 1);
  return (sign & 0xf0000080) | (bits(op, 6, 5) << 26) | (bits(op, 2, 2) << 25) | (upper_register(op) << 15) |
         (function << 12) | (bits(op, 11, 10) << 10) | (bits(op, 4, 3) << 8) | op_branch;
}

uint32_t expand_quadrant0(uint32_t op) {
  const uint32_t offset = (bits(op, 5, 5) << 6) | (bits(op, 12, 10) << 3) | (bits(op, 6, 6) << 2);
  switch (bits(op, 15, 13)) {
    case 0: {  // C.ADDI4SPN
      const uint32_t amount =
          (bits(op, 10, 7) << 6) | (bits(op, 12, 11) << 4) | (bits(op, 5, 5) << 3) | (bits(op, 6, 6) << 2);
      return amount == 0 ? illegal : i_type(op_immediate, 0, lower_register(op), sp, amount);
    }
    case 2: return i_type(op_load, 2, lower_register(op), upper_register(op), offset);
    case 3: return i_type(op_load_float, 2, lower_register(op), upper_register(op), offset);
    case 6: return store_word(op_store, upper_register(op), lower_register(op), offset);
    case 7: return store_word(op_store_float, upper_register(op), lower_register(op), offset);
    default: return illegal;
  }
}

uint32_t expand_arithmetic(uint32_t op, uint32_t immediate) {
  static constexpr std::array<unsigned, 4> functions{0, 4, 6, 7};  // SUB, XOR, OR, AND
  const unsigned rd = upper_register(op);
  const unsigned kind = bits(op, 11, 10);
  if (kind == 2) return i_type(op_immediate, 7, rd, rd, immediate);
  if (bit(op, 12)) return illegal;
  if (kind < 2) return i_type(op_immediate, 5, rd, rd, immediate | (kind << 10));
  return r_type(functions[bits(op, 6, 5)], bits(op, 6, 5) == 0, rd, rd, lower_register(op));
}

uint32_t expand_quadrant1(uint32_t op) {
  const unsigned rd = bits(op, 11, 7);
  const uint32_t immediate = sign_extend((bits(op, 12, 12) << 5) | bits(op, 6, 2), 6);
  switch (bits(op, 15, 13)) {
    case 0: return i_type(op_immediate, 0, rd, rd, immediate);
    case 1: return jump(ra, op);
    case 2: return i_type(op_immediate, 0, rd, zero, immediate);
    case 3:
      if (immediate == 0) return illegal;
      if (rd != sp) return (immediate << 12) | (rd << 7) | op_lui;
      return i_type(op_immediate, 0, sp, sp,
                    sign_extend((bits(op, 12, 12) << 9) | (bits(op, 4, 3) << 7) | (bits(op, 5, 5) << 6) |
                                    (bits(op, 2, 2) << 5) | (bits(op, 6, 6) << 4),
                                10));
    case 4: return expand_arithmetic(op, immediate);
    case 5: return jump(zero, op);
    case 6: return branch_on_zero(0, op);
    default: return branch_on_zero(1, op);
  }
}

uint32_t expand_quadrant2(uint32_t op) {
  const unsigned rd = bits(op, 11, 7);
  const unsigned rs2 = bits(op, 6, 2);
  const uint32_t load_offset = (bits(op, 3, 2) << 6) | (bits(op, 12, 12) << 5) | (bits(op, 6, 4) << 2);
  const uint32_t store_offset = (bits(op, 8, 7) << 6) | (bits(op, 12, 9) << 2);
  switch (bits(op, 15, 13)) {
    case 0: return bit(op, 12) ? illegal : i_type(op_immediate, 1, rd, rd, rs2);
    case 2: return rd == zero ? illegal : i_type(op_load, 2, rd, sp, load_offset);
    case 3: return i_type(op_load_float, 2, rd, sp, load_offset);
    case 4:
      if (rs2 != zero) return r_type(0, false, rd, bit(op, 12) ? rd : zero, rs2);  // C.ADD, C.MV
      if (rd != zero) return i_type(op_jalr, 0, bit(op, 12) ? ra : zero, rd, 0);
      return bit(op, 12) ? i_type(op_system, 0, zero, zero, 1) : illegal;  // C.EBREAK
    case 6: return store_word(op_store, sp, rs2, store_offset);
    case 7: return store_word(op_store_float, sp, rs2, store_offset);
    default: return illegal;
  }
}

}  // namespace

uint32_t expand(uint32_t compressed) {
  switch (compressed & 3) {
    case 0: return expand_quadrant0(compressed);
    case 1: return expand_quadrant1(compressed);
    case 2: return expand_quadrant2(compressed);
    default: return illegal;
  }
}

}  // namespace vole::sim::riscv
