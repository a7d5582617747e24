// The rest of start-up, and the interrupt controller: SiFive's CLIC, with a byte for each interrupt.
#include <registers/glb.h>
#include <registers/hbn.h>

#include "drivers/serial.h"
#include "partitions.h"

extern "C" char vole_bluetooth_ram[], vole_wireless_bss_start[], vole_wireless_bss_end[];

namespace vole::bl602 {
namespace {

using namespace ::bl602::Glb;
using ::bl602::glb;

constexpr uintptr_t clic_pending = 0x02800000;
constexpr uintptr_t clic_enabled = 0x02800400;
constexpr uintptr_t clic_urgency = 0x02800800;
constexpr uintptr_t clic_configuration = 0x02800C00;

// Whoever started the program may have left any of them on.
void quieten_interrupts() {
  for (uintptr_t offset = 0; offset < chip::interrupt_count; offset += 4) {
    register_at(clic_enabled + offset) = 0;
    register_at(clic_pending + offset) = 0;
    register_at(clic_urgency + offset) = ~0U;
  }
  // All four bits of an urgency are its level, so a more urgent handler interrupts a less urgent one.
  register_at<uint8_t>(clic_configuration) = 4 << 1;
}

void share_wireless_ram() {
  // Each bit gives Bluetooth 4 KiB. The address of this symbol is a size, and may be zero.
  auto reserved = reinterpret_cast<uintptr_t>(vole_bluetooth_ram);
  asm("" : "+r"(reserved));
  glb.seam_misc().modify(SeamMisc::EmSel{(1U << reserved / 4096) - 1});
  const auto end = reinterpret_cast<uintptr_t>(vole_wireless_bss_end);
  for (auto word = reinterpret_cast<uintptr_t>(vole_wireless_bss_start); word < end; word += 4)
    register_at(word) = 0;
}

void start_clocks() {
  // The machine timer counts microseconds. Its divider must not change while it runs.
  glb.cpu_clk_cfg().modify(CpuClkCfg::CpuRtcEn{0});
  glb.cpu_clk_cfg().modify(CpuClkCfg::CpuRtcSel{0}, CpuClkCfg::CpuRtcDiv{bus_hz() / 1'000'000 - 1});
  glb.cpu_clk_cfg().modify(CpuClkCfg::CpuRtcEn{1});
  // The UARTs get a quarter of the core's clock, so that their 16 bits reach down to 1200 baud.
  glb.clk_cfg2().modify(ClkCfg2::UartClkEn{0});
  glb.clk_cfg2().modify(ClkCfg2::UartClkDiv{4 - 1});
  ::bl602::hbn.hbn_glb().modify(::bl602::Hbn::HbnGlb::HbnUartClkSel{0});
  glb.clk_cfg2().modify(ClkCfg2::UartClkEn{1});
  glb.glb_parm().modify(GlbParm::UartSwapSet{0});
  glb.uart_sig_sel_0().write_word(~0U);
}

}  // namespace

uint32_t core_hz() {
  static constexpr uint8_t pll_mhz[] = {48, 120, 160, 192};
  const uint32_t root = ::bl602::hbn.hbn_glb().get<::bl602::Hbn::HbnGlb::HbnRootClkSel>();
  const uint32_t mhz = root == 0 ? 32 : root == 1 ? 40 : pll_mhz[glb.clk_cfg0().get<ClkCfg0::RegPllSel>()];
  return mhz * 1'000'000 / (glb.clk_cfg0().get<ClkCfg0::RegHclkDiv>() + 1);
}

uint32_t bus_hz() { return core_hz() / (glb.clk_cfg0().get<ClkCfg0::RegBclkDiv>() + 1); }

void start_clock_of(Clocked peripheral) {
  const Lock lock;
  glb.cgen_cfg1().write_word(glb.cgen_cfg1().read() | 1U << static_cast<uint8_t>(peripheral));
}

}  // namespace vole::bl602

using namespace vole::bl602;

void vole_chip_init() {
  quieten_interrupts();
  take_over_from_boot2();
  share_wireless_ram();
  start_clocks();
  // GPIO7 and GPIO8 have a second switch for their inputs, which deep sleep leaves off.
  ::bl602::hbn.hbn_irq_mode().modify(::bl602::Hbn::HbnIrqMode::RegAonPadIeSmt{1});
  vole::start_console();
}

void vole_enable_interrupt(int number) {
  asm volatile("" ::: "memory");
  vole::register_at<uint8_t>(clic_enabled + number) = 1;
}

void vole_disable_interrupt(int number) {
  vole::register_at<uint8_t>(clic_enabled + number) = 0;
  asm volatile("" ::: "memory");
}

void vole_set_interrupt_priority(int number, uint8_t priority) {
  vole::register_at<uint8_t>(clic_urgency + number) = static_cast<uint8_t>(~priority);
}
