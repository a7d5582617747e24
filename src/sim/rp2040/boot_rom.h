#pragma once

#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {

// What the boot ROM does (2.8), done by the host. The ROM's memory has the real one's header and table of
// functions, but each function is a breakpoint instruction that calls here, and a return.
class BootRom {
 public:
  static constexpr uint32_t size = 16 * 1024;

  BootRom(Chip& chip, std::span<uint8_t> memory);

  // Throws Error unless the image is for flash or wholly for RAM.
  void accept(const image::Image& image);
  void boot();
  void wait_for_launch();
  bool call(Core& core);

 private:
  struct Routine {
    const char* code;
    void (BootRom::*run)(Core&);
  };
  static std::span<const Routine> routines();

  void enter(unsigned core, uint32_t stack, uint32_t entry);
  bool boot_from_watchdog();
  void serve_launch();
  uint32_t read(uint32_t address, unsigned size = 4);
  void write(uint32_t address, uint32_t value, unsigned size = 4);
  void configure_ssi(uint32_t control);
  bool flash_ready(Core& core, const char* routine);

  void look_up(Core& core);
  void count_ones(Core& core);
  void reverse_bits(Core& core);
  void count_leading_zeros(Core& core);
  void count_trailing_zeros(Core& core);
  void fill(Core& core);
  void copy(Core& core);
  void reset_to_usb_boot(Core& core);
  void connect_flash(Core& core);
  void exit_xip(Core& core);
  void erase_flash(Core& core);
  void program_flash(Core& core);
  void flush_cache(Core& core);
  void enter_xip(Core& core);

  Chip& chip_;
  std::optional<uint32_t> ram_entry_;
  std::vector<uint32_t> launch_words_;
};

}  // namespace vole::sim::rp2040
