// Brings the chip from any state that the ROM or a debugger leaves to 125 MHz, with every block out of reset
// as TinyGo's programs expect. The order is that of the datasheet, sections 2.14 to 2.18.
#include <registers/clocks.h>
#include <registers/pll_sys.h>
#include <registers/resets.h>
#include <registers/watchdog.h>
#include <registers/xosc.h>

#include "chips/rp2040/chip.h"
#include "drivers/serial.h"

namespace vole::rp2040 {
namespace {

using namespace rp::Clocks;
namespace Reset = rp::Resets::Reset;
using rp::clocks;

constexpr uint32_t all_blocks = (Reset::Usbctrl::mask << 1) - 1;
constexpr uint32_t both_plls = Reset::PllSys::mask | Reset::PllUsb::mask;
// We run from flash, and perhaps from a PLL. A debugger may be using the last two.
constexpr uint32_t blocks_in_use =
    Reset::IoQspi::mask | Reset::PadsQspi::mask | both_plls | Reset::Syscfg::mask | Reset::Usbctrl::mask;

void start_crystal() {
  using namespace rp::Xosc;
  // Some boards' crystals are slow. The unit is 256 cycles.
  constexpr uint32_t settling_ms = 6;
  rp::xosc.ctrl().modify(Ctrl::FreqRange::_1_15mhz);
  rp::xosc.startup().write(Startup::Delay{crystal_hz / 1000 * settling_ms / 256 + 1});
  rp::xosc.ctrl().write(Ctrl::FreqRange::_1_15mhz, Ctrl::Enable::enable);
  while (!rp::xosc.status().get<Status::Stable>()) {
  }
}

// The oscillator must run at 750 to 1600 MHz.
void start_pll(rp::PllSys::Block pll, uint32_t multiplier, uint32_t first_divisor, uint32_t second_divisor) {
  using namespace rp::PllSys;
  pll.cs().write(Cs::Refdiv{1});
  pll.fbdiv_int().write(FbdivInt::FbdivInt{multiplier});
  pll.pwr().write(Pwr::Dsmpd{1}, Pwr::Postdivpd{1});
  while (!pll.cs().get<Cs::Lock>()) {
  }
  pll.prim().write(Prim::Postdiv1{first_divisor}, Prim::Postdiv2{second_divisor});
  pll.pwr().write(Pwr::Dsmpd{1});
}

// These two switch without a glitch, which takes a few cycles of both sources. SELECTED has a bit for each.
[[gnu::always_inline]] inline void select_system_source(ClkSysCtrl::Src::Self source) {
  clocks.clk_sys_ctrl().modify(source);
  while (clocks.clk_sys_selected().read() != 1U << source.value) {
  }
}

[[gnu::always_inline]] inline void select_reference_source(ClkRefCtrl::Src::Self source) {
  clocks.clk_ref_ctrl().modify(source);
  while (clocks.clk_ref_selected().read() != 1U << source.value) {
  }
}

// A clock without such a switch must be stopped while its source changes, for two cycles of that source.
void stop_other_clocks() {
  clear_alias(clocks.clk_peri_ctrl()).write(ClkPeriCtrl::Enable{1});
  clear_alias(clocks.clk_usb_ctrl()).write(ClkUsbCtrl::Enable{1});
  clear_alias(clocks.clk_adc_ctrl()).write(ClkAdcCtrl::Enable{1});
  clear_alias(clocks.clk_rtc_ctrl()).write(ClkRtcCtrl::Enable{1});
}

template <typename Enable, typename Control, typename Source>
[[gnu::always_inline]] inline void start_clock(Control control, Source source) {
  control.write(source);
  control.write(source, Enable{1});
}

void start_other_clocks() {
  constexpr uint32_t usb_hz = 48'000'000;
  constexpr uint32_t rtc_hz = 46'875;
  clocks.clk_usb_div().write(ClkUsbDiv::Int{1});
  clocks.clk_adc_div().write(ClkAdcDiv::Int{1});
  clocks.clk_rtc_div().write(ClkRtcDiv::Int{usb_hz / rtc_hz});
  start_clock<ClkUsbCtrl::Enable>(clocks.clk_usb_ctrl(), ClkUsbCtrl::Auxsrc::clksrc_pll_usb);
  start_clock<ClkAdcCtrl::Enable>(clocks.clk_adc_ctrl(), ClkAdcCtrl::Auxsrc::clksrc_pll_usb);
  start_clock<ClkRtcCtrl::Enable>(clocks.clk_rtc_ctrl(), ClkRtcCtrl::Auxsrc::clksrc_pll_usb);
  start_clock<ClkPeriCtrl::Enable>(clocks.clk_peri_ctrl(), ClkPeriCtrl::Auxsrc::clk_sys);
}

void start_clocks() {
  clocks.clk_sys_resus_ctrl().write();
  stop_other_clocks();
  start_crystal();
  select_system_source(ClkSysCtrl::Src::clk_ref);
  select_reference_source(ClkRefCtrl::Src::xosc_clksrc);
  clocks.clk_ref_div().write(ClkRefDiv::Int{1});

  // Nothing runs from the PLLs now.
  reset_blocks(both_plls);
  static_assert(crystal_hz * 125 / 6 / 2 == system_hz);
  start_pll(rp::pll_sys, 125, 6, 2);
  start_pll(rp::pll_usb, 100, 5, 5);

  clocks.clk_sys_div().write(ClkSysDiv::Int{1});
  clocks.clk_sys_ctrl().write(ClkSysCtrl::Auxsrc::clksrc_pll_sys);
  select_system_source(ClkSysCtrl::Src::clksrc_clk_sys_aux);
  start_other_clocks();

  // The timer counts this tick.
  using namespace rp::Watchdog;
  rp::watchdog.tick().write(Tick::Cycles{crystal_hz / 1'000'000}, Tick::Enable{1});
}

}  // namespace

void release_from_reset(uint32_t blocks) {
  clear_alias(rp::resets.reset()).write_word(blocks);
  while (~rp::resets.reset_done().read() & blocks) {
  }
}

void reset_blocks(uint32_t blocks) {
  set_alias(rp::resets.reset()).write_word(blocks);
  release_from_reset(blocks);
}

}  // namespace vole::rp2040

void vole_chip_init() {
  using namespace vole::rp2040;
  set_alias(rp::resets.reset()).write_word(all_blocks & ~blocks_in_use);
  start_clocks();
  release_from_reset(all_blocks);
  vole::start_console();
}
