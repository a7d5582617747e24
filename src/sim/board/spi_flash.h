#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/core/scheduler.h"

namespace vole::sim {

// A serial NOR flash with the commands and typical timing of Winbond's W25Q16.
class SpiFlash {
 public:
  static constexpr uint32_t page_bytes = 256, sector_bytes = 4096;

  // `busy_changed` is called when a write begins and when it ends.
  SpiFlash(Scheduler& scheduler, std::span<uint8_t> bytes, const std::function<void()>& busy_changed)
      : bytes_(bytes), busy_changed_(busy_changed), busy_(scheduler, busy_changed) {}

  // Exchanges a byte of the present command, beginning one if there is none.
  uint8_t transfer(uint8_t byte);
  // Raises chip select, which is when a write begins.
  void end_command();
  bool busy() const { return busy_.armed(); }

  // Whole commands, with the write enable before them.
  void erase(uint8_t command, uint32_t address);
  void program(uint32_t address, std::span<const uint8_t> data);

 private:
  uint32_t command_address() const;
  void erase_block(uint32_t address, uint32_t size, Time duration);
  void stay_busy(Time duration);

  std::span<uint8_t> bytes_;
  std::function<void()> busy_changed_;
  Timer busy_;
  std::vector<uint8_t> command_;
  bool write_enabled_ = false;
  uint8_t second_status_ = 0x02;  // Quad mode is on as it leaves the factory.
};

}  // namespace vole::sim
