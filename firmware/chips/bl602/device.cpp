// Reset, the watchdog and random numbers.
#include "drivers/device.h"

#include <registers/ef_data_0.h>
#include <registers/glb.h>
#include <registers/hbn.h>
#include <registers/sec_eng.h>
#include <registers/timer.h>

#include "drivers/serial.h"

namespace vole {
namespace {

using namespace vole::bl602;
using namespace ::bl602::Timer;
using ::bl602::timer;

// The ROM expects the RC oscillator, undivided. The flash is out of reach while the clocks change.
[[gnu::section(".ramfuncs.reset_chip"), gnu::noinline, noreturn]] void reset_from_ram() {
  using namespace ::bl602::Glb;
  using namespace SwrstCfg2;
  constexpr uintptr_t stop_bus_clock = 0x40000FFC;
  ::bl602::hbn.hbn_glb().modify(::bl602::Hbn::HbnGlb::HbnRootClkSel{0});
  asm volatile(".rept 8\n nop\n .endr");
  ::bl602::glb.clk_cfg0().modify(ClkCfg0::RegBclkDiv{0}, ClkCfg0::RegHclkDiv{0});
  register_at(stop_bus_clock) = 1;
  register_at(stop_bus_clock) = 0;
  asm volatile(".rept 8\n nop\n .endr");
  ::bl602::glb.swrst_cfg2().modify(RegCtrlPwronRst{0}, RegCtrlCpuReset{0}, RegCtrlSysReset{0});
  ::bl602::glb.swrst_cfg2().modify(RegCtrlPwronRst{1}, RegCtrlCpuReset{1}, RegCtrlSysReset{1});
  for (;;) asm volatile("");
}

// Each write to the watchdog takes two keys first.
template <typename Register>
void write_to_watchdog(Register target, uint32_t word) {
  const Lock lock;
  timer.wfar().write_word(0xBABA);
  timer.wsar().write_word(0xEB10);
  target.write_word(word);
}

}  // namespace

void reset() {
  console.flush();
  mask_interrupts();
  in_code_ram(reset_from_ram)();
  __builtin_unreachable();
}

// The ROM goes by GPIO8 alone.
void enter_bootloader() { reset(); }

Error start_watchdog(uint32_t timeout_ms) {
  if (timeout_ms == 0 || timeout_ms > 500'000) return Error::invalid_setting;
  constexpr uint32_t slow_clock = 1;
  const uint32_t ticks = (timeout_ms * 4096 + 124) / 125;
  const uint32_t divisor = ticks / 0xFFFF + 1;
  start_clock_of(Clocked::timer);
  write_to_watchdog(timer.wmer(), 0);
  timer.tccr().modify(Tccr::CsWdt{slow_clock});
  timer.tcdr().modify(Tcdr::Wcdr{divisor - 1});
  write_to_watchdog(timer.wmr(), (ticks + divisor - 1) / divisor);
  feed_watchdog();
  write_to_watchdog(timer.wmer(), Wmer::We{1}.bits() | Wmer::Wrie{1}.bits());
  return Error::none;
}

void feed_watchdog() { write_to_watchdog(timer.wcr(), 1); }

// The Wi-Fi address, which the fuses hold backwards.
void read_device_id(uint8_t* bytes) {
  using ::bl602::ef_data_0;
  uint64_t address = uint64_t{ef_data_0.ef_wifi_mac_high().read()} << 32 | ef_data_0.ef_wifi_mac_low().read();
  for (size_t index = chip::device_id_size; index-- != 0; address >>= 8)
    bytes[index] = static_cast<uint8_t>(address);
}

// The generator makes 32 bytes at a time, in some microseconds. Under the lock, no two callers get the same.
void fill_random(Buffer buffer) {
  using namespace ::bl602::SecEng::SeTrng0Ctrl0;
  const auto control = ::bl602::sec_eng.se_trng_0_ctrl_0();
  const auto run = [&](auto... commands) {
    control.write(SeTrng0En{1}, SeTrng0IntMask{1}, SeTrng0IntClr1t{1}, commands...);
    asm volatile(".rept 4\n nop\n .endr");
    while (control.get<SeTrng0Busy>() != 0) {
    }
  };
  start_clock_of(Clocked::security);
  for (; buffer.size != 0; buffer = buffer.from(32)) {
    const Lock lock;
    run();
    run(SeTrng0Trig1t{1});
    if (control.get<SeTrng0HtError>() != 0) fatal("the random number generator failed its health test");
    for (size_t index = 0; index != lesser(buffer.size, 32); ++index) {
      buffer.data[index] =
          static_cast<uint8_t>(::bl602::sec_eng.se_trng_0_dout_0().at(index / 4).read() >> index % 4 * 8);
    }
    run(SeTrng0DoutClr1t{1});
    control.write(SeTrng0IntMask{1}, SeTrng0IntClr1t{1});
  }
}

}  // namespace vole
