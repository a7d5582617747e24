#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vole::sim {

struct KnownRegister {
  uint32_t address = 0;
  std::string name;  // "UART0.UARTDR"
  uint32_t reset = 0;
  uint32_t writable = 0;
  uint32_t clearing = 0;
};

// A chip's register table, by address.
class RegisterIndex {
 public:
  RegisterIndex() = default;
  // Where peripherals share an address, the first of `preferred` that begins one's name wins.
  RegisterIndex(const std::string& chip, std::initializer_list<const char*> preferred);

  // Describes a peripheral that the table lacks as a copy of one that it has.
  void copy(uint32_t base, uint32_t size, uint32_t new_base, const std::string& new_name);
  std::span<const KnownRegister> within(uint32_t base, uint32_t size) const;
  // "UART0.UARTDR (0x40034000)", or the address alone.
  std::string describe(uint32_t address) const;

 private:
  void sort();

  std::vector<KnownRegister> registers_;
};

}  // namespace vole::sim
