// Commands go to the flash through the controller's second interface, and meanwhile nothing can be fetched
// from it. So everything from then on runs in RAM, in one function, with interrupts masked.
#include "drivers/flash.h"

#include <registers/l1c.h>
#include <registers/sf_ctrl.h>

#include "kernel/lock.h"
#include "partitions.h"
#include "platform.h"

namespace vole {
namespace {

using namespace vole::bl602;
using namespace ::bl602::SfCtrl;
using namespace SfIfSahb0;
using ::bl602::sf_ctrl;

constexpr uintptr_t mapped_at = 0x23000000;
constexpr uintptr_t data_buffer = 0x4000B700;
constexpr uint32_t with_address = SfIf0AdrEn{1}.bits() | SfIf0AdrByte{3 - 1}.bits();

[[gnu::always_inline]] inline void wait_for_controller() {
  while (sf_ctrl.sf_if_sahb_0().get<SfIfBusy>() != 0) {
  }
}

[[gnu::always_inline]] inline void give_to_cache(bool cache) {
  wait_for_controller();
  sf_ctrl.sf_ctrl_1().modify(SfCtrl1::SfIfFnSel{cache}, SfCtrl1::SfAhb2sifEn{cache});
}

// The bytes leave from the top of `first` down. The buffer runs on the flash's clock while a command does.
[[gnu::always_inline]] inline void send(uint32_t shape, uint32_t first, uint32_t second = 0) {
  shape |= SfIf0CmdEn{1}.bits();
  sf_ctrl.sf_if_sahb_0().write_word(shape);
  sf_ctrl.sf_if_sahb_1().write_word(first);
  sf_ctrl.sf_if_sahb_2().write_word(second);
  sf_ctrl.sf_ctrl_0().modify(SfCtrl0::SfClkSahbSramSel{1});
  sf_ctrl.sf_if_sahb_0().write_word(shape | SfIf0Trig{1}.bits());
  wait_for_controller();
  sf_ctrl.sf_ctrl_0().modify(SfCtrl0::SfClkSahbSramSel{0});
}

// The cache reads without a command byte if it has left the flash in continuous mode. Then one read of the
// same shape, with the command and the same mode byte, goes back there.
[[gnu::always_inline]] inline void resume_continuous_read(const volatile FlashCommands& commands) {
  constexpr uint32_t quad_addresses = 4;
  const uint32_t shape = sf_ctrl.sf_if_iahb_0().read();
  if ((shape & SfIf0CmdEn::mask) != 0) return;
  const bool quad = (shape & SfIf0SpiMode::mask) == SfIf0SpiMode{quad_addresses}.bits();
  send(shape | SfIf0DatEn{1}.bits() | SfIf0DatByte{4 - 1}.bits(),
       (quad ? commands.read_quad : commands.read_dual) << 24, sf_ctrl.sf_if_iahb_1().read() << 24);
}

[[gnu::always_inline]] inline void empty_cache() {
  using namespace ::bl602::L1c::L1cConfig;
  const auto config = ::bl602::l1c.l1c_config();
  const uint32_t before = config.read();
  config.modify(L1cCacheable{0}, L1cBypass{1}, L1cInvalidEn{0});
  config.read();
  config.modify(L1cInvalidEn{1});
  config.read();
  while (config.get<L1cInvalidDone>() == 0) {
  }
  config.write_word(before | L1cInvalidEn::mask);
}

// Without words, it erases.
[[gnu::section(".ramfuncs.change_flash"), gnu::noinline]] void run_from_ram(
    const volatile FlashCommands& commands, uint32_t offset, const volatile uint32_t* words) {
  // A fetch that the cache had begun must end first.
  asm volatile(".rept 64\n nop\n .endr");
  give_to_cache(false);
  send(with_address, commands.leave_continuous_read * 0x01010101U);
  send(0, commands.enable_write << 24);
  if (words == nullptr) {
    send(with_address, commands.erase_sector << 24 | offset);
  } else {
    for (uint32_t index = 0; index != flash::write_size / 4; ++index)
      register_at(data_buffer + 4 * index) = words[index];
    send(with_address | SfIf0DatEn{1}.bits() | SfIf0DatRw{1}.bits() |
             SfIf0DatByte{flash::write_size - 1}.bits(),
         commands.program << 24 | offset);
  }
  do {
    send(SfIf0DatEn{1}.bits(), commands.read_status << 24);
  } while ((register_at(data_buffer) & 1) != 0);
  resume_continuous_read(commands);
  give_to_cache(true);
  empty_cache();
}

void change_flash(uintptr_t address, const uint32_t* words) {
  // The original may be in flash.
  const FlashCommands& original = flash_commands();
  FlashCommands commands = original;
  asm volatile("" : : "r"(&commands) : "memory");
  const uint32_t offset = address - mapped_at + sf_ctrl.sf_id0_offset().read();
  const Lock lock;
  in_code_ram(run_from_ram)(commands, offset, words);
}

}  // namespace

// Under boot2, what follows the program's partition belongs to others.
uintptr_t chip::flash_limit() {
  flash_commands();
  const Partition* partition = running_partition();
  if (partition == nullptr) return UINTPTR_MAX;
  return mapped_at + partition->address() + partition->size() - sf_ctrl.sf_id0_offset().read();
}

void chip::write_flash(uintptr_t address, const uint32_t* words) { change_flash(address, words); }
void chip::erase_flash(uintptr_t address) { change_flash(address, nullptr); }

}  // namespace vole
