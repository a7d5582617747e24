// Control and status registers by number, for package device/riscv. An instruction needs the number as a
// constant, so this tries each known one, and inlining leaves only the one that is meant.
#include <stdint.h>

namespace {

// As device/riscv counts.
enum class Operation : uint8_t { read, write, set, clear };

template <uint32_t number>
[[gnu::always_inline]] inline bool try_access(uint32_t wanted, Operation operation, uint32_t& value) {
  if (wanted != number) return false;
  switch (operation) {
    case Operation::read: asm volatile("csrr %0, %1" : "=r"(value) : "i"(number) : "memory"); break;
    case Operation::write: asm volatile("csrrw %0, %1, %0" : "+r"(value) : "i"(number) : "memory"); break;
    case Operation::set: asm volatile("csrrs %0, %1, %0" : "+r"(value) : "i"(number) : "memory"); break;
    case Operation::clear: asm volatile("csrrc %0, %1, %0" : "+r"(value) : "i"(number) : "memory"); break;
  }
  return true;
}

template <uint32_t... numbers>
[[gnu::always_inline]] inline void access(uint32_t wanted, Operation operation, uint32_t& value) {
  if (!(try_access<numbers>(wanted, operation, value) || ...)) __builtin_trap();
}

}  // namespace

// Returns the former value. An unknown register faults, as it would in the instruction.
extern "C" [[gnu::always_inline]] uint32_t vole_access_csr(uint32_t number, Operation operation,
                                                           uint32_t value) {
  access<0x001, 0x002, 0x003, 0x300, 0x301, 0x304, 0x305, 0x340, 0x341, 0x342, 0x343, 0x344, 0xB00, 0xB02,
         0xB80, 0xB82, 0xC00, 0xC01, 0xC02, 0xC80, 0xC81, 0xC82, 0xF11, 0xF12, 0xF13, 0xF14>(
      number, operation, value);
  return value;
}
