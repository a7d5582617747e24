// The workarounds that Nordic's errata ask for at each start, by their numbers. The core runs at 64 MHz from
// reset on.
#include <registers/approtect.h>
#include <registers/ccm.h>
#include <registers/clock.h>
#include <registers/nvmc.h>
#include <registers/power.h>
#include <registers/uicr.h>

#include "drivers/serial.h"
#include "drivers/this_board.h"

namespace vole::nrf52840 {
namespace {

constexpr uintptr_t revision = 0x10000134;
constexpr uint32_t first_engineering_sample = 0;
constexpr uint32_t first_with_locked_debug_port = 5;

void correct_first_samples() {
  register_at(0x4000568C) = 0x00038148;      // 98: NFC
  nrf::ccm.maxpacketsize().write_word(251);  // 103
  // 115: RAM loses its contents on waking
  register_at(0x40000EE4) = (register_at(0x40000EE4) & ~0xFU) | (register_at(0x10000258) & 0xF);
  register_at(0x40029640) = 0x200;  // 120: QSPI
}

// 66, the sensor's calibration, waits for read_temperature.
void apply_errata() {
  // 36: these survive a reset.
  nrf::clock.events_done().write_word(0);
  nrf::clock.events_ctto().write_word(0);
  nrf::clock.ctiv().write_word(0);
  // 136: a reset by the pin sets other reasons too.
  using Pin = nrf::Power::Resetreas::Resetpin;
  if (nrf::power.resetreas().get<Pin>()) nrf::power.resetreas().write_word(~Pin::mask);

  const uint32_t built = register_at(revision);
  if (built == first_engineering_sample) correct_first_samples();
  // 249: the debug port opens only if the UICR says so and each start agrees.
  if (built >= first_with_locked_debug_port)
    nrf::approtect.disable().write_word(nrf::uicr.approtect().read());
}

}  // namespace

// The RTC's registers are not valid before the clock runs (erratum 20), and a crystal needs 250 ms. So the RC
// oscillator starts, and the chip changes to the crystal by itself once that is ready.
void start_slow_clock() {
  using namespace nrf::Clock;
  if (nrf::clock.lfclkrun().read() != 0) return;
  clear_event(nrf::clock.events_lfclkstarted());
  nrf::clock.lfclksrc().write(Lfclksrc::Src::rc);
  trigger(nrf::clock.tasks_lfclkstart());
  while (!take_event(nrf::clock.events_lfclkstarted())) {
  }
  if (!board::has_slow_crystal) return;
  nrf::clock.lfclksrc().write(Lfclksrc::Src::xtal);
  trigger(nrf::clock.tasks_lfclkstart());
}

}  // namespace vole::nrf52840

void vole_chip_init() {
  vole::nrf52840::apply_errata();
  nrf::nvmc.icachecnf().write(nrf::Nvmc::Icachecnf::Cacheen{1});
  if (vole_uses_slow_clock) vole::nrf52840::start_slow_clock();
  vole::start_console();
}
