// The ROM writes the flash, which meanwhile cannot be read: not by a handler, the other core or DMA.
#include "drivers/flash.h"

#include <registers/io_qspi.h>
#include <registers/ssi.h>

#include "cores.h"
#include "drivers/device.h"
#include "kernel/cpu.h"
#include "rom.h"

namespace vole {
namespace {

using namespace rp2040;

constexpr uintptr_t flash_base = 0x10000000;

// Erasing takes two more arguments than writing, which ignores what is left over.
using Change = void(uintptr_t offset, uintptr_t second, uintptr_t third, uintptr_t fourth);

struct Plan {
  void (*connect)();
  void (*leave_xip)();
  void (*flush_cache)();
  void (*enter_xip)();
  Change* change;
  uintptr_t arguments[4];
};

[[gnu::section(".ramfuncs.change_flash"), gnu::noinline]] void run_from_ram(const volatile Plan& plan) {
  plan.connect();
  plan.leave_xip();
  plan.change(plan.arguments[0], plan.arguments[1], plan.arguments[2], plan.arguments[3]);
  plan.flush_cache();
  plan.enter_xip();
}

// The command is followed by four idle bytes. Flushing the cache lets go of the chip select afterwards.
[[gnu::section(".ramfuncs.read_unique_id")]] void read_unique_id(uintptr_t /*offset*/, uintptr_t destination,
                                                                 uintptr_t /*third*/, uintptr_t /*fourth*/) {
  using Select = rp::IoQspi::GpioQspiSsCtrl::Outover;
  constexpr uint32_t command = 0x4B;
  constexpr uint32_t first = 5;
  rp::io_qspi.gpio_qspi_ss_ctrl().modify(Select::low);
  for (uint32_t index = 0; index != first + chip::device_id_size; ++index) {
    rp::ssi.dr0().write_word(command);
    while (rp::ssi.sr().get<rp::Ssi::Sr::Rfne>() == 0) {
    }
    const auto byte = static_cast<uint8_t>(rp::ssi.dr0().read());
    if (index >= first) register_at<uint8_t>(destination + index - first) = byte;
  }
  rp::io_qspi.gpio_qspi_ss_ctrl().modify(Select::high);
}

void change_flash(Change* change, uintptr_t address, uintptr_t second, uintptr_t third, uintptr_t fourth) {
  // The second boot stage knows this board's fastest way to read, and returns when it is called.
  volatile uint32_t boot2[64];
  for (size_t index = 0; index < 64; ++index) boot2[index] = register_at(flash_base + 4 * index);
  const Plan plan{rom_function<void()>('I', 'F'),
                  rom_function<void()>('E', 'X'),
                  rom_function<void()>('F', 'C'),
                  reinterpret_cast<void (*)()>(reinterpret_cast<uintptr_t>(boot2) + 1),
                  change,
                  {address - flash_base, second, third, fourth}};
  const OtherCoreParked parked;
  const uint32_t state = mask_interrupts();
  while (spi_dma_busy()) {
  }
  run_from_ram(plan);
  restore_interrupts(state);
}

}  // namespace

// The chip has no number of its own, but its flash has.
void read_device_id(uint8_t* bytes) {
  change_flash(read_unique_id, flash_base, reinterpret_cast<uintptr_t>(bytes), 0, 0);
}

uintptr_t chip::flash_limit() { return UINTPTR_MAX; }

void chip::write_flash(uintptr_t address, const uint32_t* words) {
  change_flash(rom_function<Change>('R', 'P'), address, reinterpret_cast<uintptr_t>(words), flash_write_size,
               0);
}

void chip::erase_flash(uintptr_t address) {
  constexpr uint32_t large_block = 65536;
  constexpr uint32_t erase_large_block = 0xD8;
  change_flash(rom_function<Change>('R', 'E'), address, flash::erase_size, large_block, erase_large_block);
}

}  // namespace vole
