#include "sim/board/spi_flash.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "sim/core/bits.h"
#include "sim/core/bus.h"

namespace vole::sim {
namespace {

enum Command : uint8_t {
  write_status = 0x01,
  page_program = 0x02,
  read_data = 0x03,
  write_disable = 0x04,
  read_status = 0x05,
  write_enable = 0x06,
  fast_read = 0x0b,
  sector_erase = 0x20,
  write_second_status = 0x31,
  quad_page_program = 0x32,
  read_second_status = 0x35,
  unique_id = 0x4b,
  half_block_erase = 0x52,
  chip_erase_too = 0x60,
  enable_reset = 0x66,
  set_burst = 0x77,
  reset_device = 0x99,
  jedec_id = 0x9f,
  wake = 0xab,
  chip_erase = 0xc7,
  block_erase = 0xd8,
  leave_continuous_read = 0xff,
};

constexpr unsigned header_size = 4;  // A command and its address.

}  // namespace

uint32_t SpiFlash::command_address() const { return (command_[1] << 16) | (command_[2] << 8) | command_[3]; }

uint8_t SpiFlash::transfer(uint8_t byte) {
  const size_t position = command_.size();
  command_.push_back(byte);
  const uint8_t command = command_.front();
  if (busy() && command != read_status && command != read_second_status)
    throw Violation("the flash chip is sent the command 0x" + hex(command).substr(8) +
                    " while it is busy writing");
  if (position == 0) return 0xff;
  const size_t data_start = command == read_data ? header_size : header_size + 1;
  switch (command) {
    case read_status: return flag(busy(), 0) | flag(write_enabled_ || busy(), 1);
    case read_second_status: return second_status_;
    case jedec_id:
      return std::array<uint8_t, 3>{
          0xef, 0x40, static_cast<uint8_t>(std::countr_zero(bytes_.size()))}[(position - 1) % 3];
    case unique_id: return position < data_start ? 0xff : 0xe0 + position - data_start;
    case read_data:
    case fast_read:
      return position < data_start ? 0xff
                                   : bytes_[(command_address() + position - data_start) % bytes_.size()];
    default: return 0xff;
  }
}

void SpiFlash::end_command() {
  if (command_.empty()) return;
  const uint8_t command = command_.front();
  const auto writes = [&](size_t least_size) {
    if (command_.size() < least_size) return false;
    if (!std::exchange(write_enabled_, false))
      throw Violation("the flash chip is told to write (0x" + hex(command).substr(8) +
                      ") with no write enable before");
    return true;
  };
  switch (command) {
    case write_enable:
    case write_disable: write_enabled_ = command == write_enable; break;
    case write_status:
    case write_second_status:
      if (writes(2) && (command == write_second_status || command_.size() > 2))
        second_status_ = command_.back();
      break;
    case page_program:
    case quad_page_program:
      if (writes(header_size + 1)) program(command_address(), std::span(command_).subspan(header_size));
      break;
    case sector_erase:
    case half_block_erase:
    case block_erase:
      if (writes(header_size)) erase(command, command_address());
      break;
    case chip_erase:
    case chip_erase_too:
      if (writes(1)) erase_block(0, bytes_.size(), 5 * second);
      break;
    case read_status:
    case read_second_status:
    case read_data:
    case fast_read:
    case jedec_id:
    case unique_id:
    case wake:
    case enable_reset:
    case reset_device:
    case set_burst:
    case leave_continuous_read: break;
    default:
      throw Violation("the flash chip is sent the command 0x" + hex(command).substr(8) +
                      ", which is not modelled");
  }
  command_.clear();
}

void SpiFlash::erase(uint8_t command, uint32_t address) {
  if (command == sector_erase) erase_block(address, sector_bytes, 45 * millisecond);
  if (command == half_block_erase) erase_block(address, 32 * 1024, 120 * millisecond);
  if (command == block_erase) erase_block(address, 64 * 1024, 150 * millisecond);
}

void SpiFlash::erase_block(uint32_t address, uint32_t size, Time duration) {
  std::ranges::fill(bytes_.subspan((address % bytes_.size()) / size * size, size), 0xff);
  stay_busy(duration);
}

// Programming only clears bits, and wraps within the page.
void SpiFlash::program(uint32_t address, std::span<const uint8_t> data) {
  address %= bytes_.size();
  for (size_t i = 0; i < data.size(); ++i)
    bytes_[merge_bits(address, address + i, page_bytes - 1)] &= data[i];
  stay_busy(400 * microsecond);
}

void SpiFlash::stay_busy(Time duration) {
  busy_.fire_in(duration);
  busy_changed_();
}

}  // namespace vole::sim
