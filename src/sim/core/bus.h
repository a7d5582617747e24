#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace vole::sim {

class Core;

enum class Access : uint8_t { read, write, fetch };

inline constexpr uint32_t page_size = 1024;

// Firmware did something that silicon would not forgive. It ends the run.
class Violation : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// "0x20000100".
std::string hex(uint32_t value);

// All that a core sees of the chip around it.
class Bus {
 public:
  virtual ~Bus() = default;

  // The bytes of the page that starts at `address`, if it is plain memory that allows the access. Cores
  // keep the answer until Core::forget_pages.
  virtual uint8_t* page(uint32_t address, Access access) = 0;
  // Aligned accesses of 1, 2 or 4 bytes. They fail, as a bus error, where nothing answers.
  virtual std::optional<uint32_t> read(uint32_t address, unsigned size, Access access) = 0;
  virtual bool write(uint32_t address, unsigned size, uint32_t value) = 0;

  // Offers a breakpoint instruction as a call to the host: semihosting, or a routine of the boot ROM.
  virtual bool call_host(Core& core) = 0;
  virtual void send_event() = 0;
  virtual void request_reset() = 0;
  virtual void exit(int status) = 0;
  virtual void report_unmodelled(uint32_t address) = 0;
};

}  // namespace vole::sim
