#pragma once

#include <cstdint>

namespace vole::sim::riscv {

// Major opcodes.
enum Opcode : uint8_t {
  op_load = 0x03,
  op_load_float = 0x07,
  op_fence = 0x0f,
  op_immediate = 0x13,
  op_auipc = 0x17,
  op_store = 0x23,
  op_store_float = 0x27,
  op_atomic = 0x2f,
  op_register = 0x33,
  op_lui = 0x37,
  op_fmadd = 0x43,
  op_fmsub = 0x47,
  op_fnmsub = 0x4b,
  op_fnmadd = 0x4f,
  op_float = 0x53,
  op_branch = 0x63,
  op_jalr = 0x67,
  op_jal = 0x6f,
  op_system = 0x73,
};

// The 32-bit instruction that a 16-bit one of RV32FC stands for, or zero if it is illegal.
uint32_t expand(uint32_t compressed);

}  // namespace vole::sim::riscv
