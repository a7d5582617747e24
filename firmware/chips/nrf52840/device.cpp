// Reset, the watchdog, random numbers, the thermometer and flash.
#include "drivers/device.h"

#include <registers/ficr.h>
#include <registers/nvmc.h>
#include <registers/power.h>
#include <registers/rng.h>
#include <registers/temp.h>
#include <registers/wdt.h>

#include "drivers/flash.h"
#include "drivers/serial.h"

namespace vole {
namespace {

using namespace nrf52840;
using FlashMode = nrf::Nvmc::Config::Wen;

void set_flash_mode(FlashMode::Self mode) {
  asm volatile("dsb" ::: "memory");
  while (nrf::nvmc.ready().read() == 0) {
  }
  nrf::nvmc.config().write(mode);
  asm volatile("dsb\n isb" ::: "memory");
}

template <typename From, typename To>
void copy_registers(From from, To to, uint32_t count) {
  for (uint32_t index = 0; index != count; ++index) to.at(index).write_word(from.at(index).read());
}

}  // namespace

void reset() {
  console.flush();
  constexpr uintptr_t reset_control = 0xE000ED0C;
  asm volatile("dsb" ::: "memory");
  register_at(reset_control) = 0x05FA0004;
  for (;;) wait_for_interrupt();
}

// UF2 bootloaders look for this value. A board without one just restarts.
void enter_bootloader() {
  nrf::power.gpregret().write_word(0x57);
  reset();
}

Error start_watchdog(uint32_t timeout_ms) {
  // Its settings are locked while it runs, also after most resets.
  const uint32_t ticks = timeout_ms / 125 * 4096 + (timeout_ms % 125 * 4096 + 124) / 125;
  if (timeout_ms == 0 || timeout_ms > 131'071'999) return Error::invalid_setting;
  if (nrf::wdt.runstatus().read() != 0) return nrf::wdt.crv().read() == ticks ? Error::none : Error::busy;
  nrf::wdt.crv().write_word(ticks);
  trigger(nrf::wdt.tasks_start());
  return Error::none;
}

void feed_watchdog() { nrf::wdt.rr(0).write(nrf::Wdt::Rr::Rr::reload); }

// The generator stops after each byte. Under the lock, no two callers get the same one.
void fill_random(Buffer buffer) {
  nrf::rng.config().write(nrf::Rng::Config::Dercen{1});
  nrf::rng.shorts().write(nrf::Rng::Shorts::ValrdyStop{1});
  static bool started = false;
  for (size_t index = 0; index != buffer.size;) {
    const Lock lock;
    if (!started) trigger(nrf::rng.tasks_start());
    started = !take_event(nrf::rng.events_valrdy());
    if (!started) buffer.data[index++] = static_cast<uint8_t>(nrf::rng.value_().read());
  }
}

void read_device_id(uint8_t* bytes) {
  const uint32_t words[] = {nrf::ficr.deviceid(0).read(), nrf::ficr.deviceid(1).read()};
  __builtin_memcpy(bytes, words, chip::device_id_size);
}

int32_t read_temperature() {
  // Erratum 66: the calibration is not loaded at reset.
  copy_registers(nrf::ficr.temp().a0(), nrf::temp.a0(), 6);
  copy_registers(nrf::ficr.temp().b0(), nrf::temp.b0(), 6);
  copy_registers(nrf::ficr.temp().t0(), nrf::temp.t0(), 5);
  // The event stays up until the next start, so that a caller that is interrupted by another ends too.
  clear_event(nrf::temp.events_datardy());
  trigger(nrf::temp.tasks_start());
  while (nrf::temp.events_datardy().read() == 0) {
  }
  return static_cast<int32_t>(nrf::temp.temp().read()) * 250;
}

uintptr_t chip::flash_limit() { return UINTPTR_MAX; }

// The core stalls at its next fetch until the flash is ready, so the lock costs nothing more.
void chip::write_flash(uintptr_t address, const uint32_t* words) {
  const Lock lock;
  set_flash_mode(FlashMode::wen);
  register_at(address) = *words;
  set_flash_mode(FlashMode::ren);
}

void chip::erase_flash(uintptr_t address) {
  const Lock lock;
  set_flash_mode(FlashMode::een);
  nrf::nvmc.erasepage().write_word(address);
  set_flash_mode(FlashMode::ren);
}

}  // namespace vole
