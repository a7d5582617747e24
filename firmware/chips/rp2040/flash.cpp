// The ROM writes the flash, which meanwhile cannot be read: not by a handler, the other core or DMA.
#include "drivers/flash.h"

#include "cores.h"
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
