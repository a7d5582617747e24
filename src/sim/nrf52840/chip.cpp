#include "sim/nrf52840/chip.h"

#include <algorithm>

#include "sim/machines.h"
#include "support/error.h"

namespace vole::sim::nrf52840 {
namespace {

constexpr uint32_t flash_size = 1024 * 1024, flash_page = 4096, ficr = 0x10000000, uicr = 0x10001000;
constexpr arm::Options cortex_m4{.profile = arm::Profile::v7em_with_fpu,
                                 .cpuid = 0x410fc241,
                                 .interrupts = 48,
                                 .priority_bits = 3,
                                 .sys_tick_stops_in_sleep = true,
                                 .strict = true};

// The NVMC. The core is halted for as long as a write or an erase takes.
class FlashController final : public Device {
 public:
  static constexpr uint32_t config = 0x504, writing = 1, erasing = 2;

  explicit FlashController(Chip& chip)
      : Device(chip, 0x4001e000, 0x600,
               {{0x400, 0x400}, {0x408, 0x408}, {config, erase_uicr}, {0x540, 0x540}}),
        chip_(chip) {}

  void write(uint32_t offset, uint32_t value) override {
    if (offset < erase_page || offset > erase_uicr) {
      store(offset, value);
      return;
    }
    const std::string name = machine_.registers().describe(base() + offset);
    if (at(config) != erasing) throw Violation(name + " is written while NVMC.CONFIG does not allow erasing");
    if (offset == erase_all || offset == erase_uicr) {
      if (!bit(value, 0)) return;
      erase(uicr, flash_page);
      if (offset == erase_all) erase(0, flash_size);
    } else if (value % flash_page == 0 && value < flash_size) {
      erase(value, flash_page);
    } else {
      throw Violation(name + " is given " + hex(value) + ", which is not the start of a page of flash");
    }
  }

 private:
  static constexpr uint32_t erase_page = 0x508, erase_all = 0x50c, erase_uicr = 0x514;

  void erase(uint32_t address, uint32_t size) {
    std::ranges::fill(chip_.memory_at(address).first(size), 0xff);
    chip_.core.stall(85 * millisecond);
  }

  Chip& chip_;
};

}  // namespace

Chip::Chip(const Options& options)
    : Machine(options, gpio_count,
              RegisterIndex("nrf52840", {"UARTE", "SPIM", "TWIM", "CLOCK", "POWER", "NVMC", "EGU"})),
      core(*this, scheduler, cortex_m4) {
  cores_ = {&core};
  core.set_frequency(64'000'000);
  map(0, allocate(flash_size, Fill::erased), false);
  const std::span<uint8_t> ram = allocate(ram_size, Fill::noise);
  map(ram_base, ram, true);
  map(0x00800000, ram, true);
  map(ficr, allocate(flash_page, Fill::erased), false);
  map(uicr, allocate(flash_page, Fill::erased), false);
  fill_factory_information(memory_at(ficr));

  flash_controller_ = &add<FlashController>(*this);
  add_system(*this);
  add_timers(*this);
  add_gpio(*this);
  add_uarts(*this);
  add_serial_masters(*this);
  add_pwms_and_adc(*this);
}

// A QIAA part of revision 3, for which the two unlisted words at 0x130 stand.
void Chip::fill_factory_information(std::span<uint8_t> bytes) {
  const auto put = [&](uint32_t offset, std::initializer_list<uint32_t> words) {
    std::memcpy(&bytes[offset], words.begin(), 4 * words.size());
  };
  put(0x10, {flash_page, flash_size / flash_page});
  put(0x60, {random(), random()});
  put(0xa0, {1, random(), random() | 0xffff0000});
  put(0x100, {0x52840, 0x41414630, 0x2004, ram_size / 1024, flash_size / 1024});
  put(0x130, {8, 5});
}

void Chip::load(const image::Image& image) {
  const image::Segment& first = image.segments().front();
  if (first.address != 0)
    throw Error("it starts at " + hex(first.address) +
                ", and has no vector table at 0. Was it linked to follow a bootloader or SoftDevice?");
  Machine::load(image);
  const uint32_t stack = read(0, 4, Access::read).value_or(0);
  const uint32_t entry = read(4, 4, Access::read).value_or(0);
  if (stack - ram_base > ram_size)
    throw Error("its first word, " + hex(stack) + ", is not a stack pointer in RAM");
  const auto holds_entry = [&](const image::Segment& segment) {
    return entry > segment.address && entry < segment.end();
  };
  if (!bit(entry, 0) || std::ranges::none_of(image.segments(), holds_entry))
    throw Error("its reset vector, " + hex(entry) +
                ", is not Thumb code within the image. Is the file cut short?");
}

void Chip::boot() {
  reset_devices();
  core.reset();
  core.start_from(0);
}

void Chip::reset_for(ResetReason reason) {
  set_bit(reset_reasons, static_cast<unsigned>(reason), true);
  after_instruction([this] { boot(); });
}

bool Chip::write_read_only(uint32_t address, unsigned size, uint32_t value) {
  const std::string what = "a write to " + hex(address);
  if (address - ficr < flash_page) throw Violation(what + ", in the factory's information");
  if (flash_controller_->at(FlashController::config) != FlashController::writing)
    throw Violation(what + ", which is in flash, while NVMC.CONFIG does not allow writing");
  if (size != 4) throw Violation(what + " of less than a word, which flash does not take");
  for (uint8_t& byte : memory_at(address).first(4)) byte &= std::exchange(value, value >> 8);
  core.stall(41 * microsecond);
  return true;
}

std::span<uint8_t> Chip::dma_buffer(const std::string& name, uint32_t address, uint32_t size) {
  if (size == 0) return {};
  if (address - ram_base < ram_size && size <= ram_base + ram_size - address)
    return memory_at(address).first(size);
  throw Violation(name + " points EasyDMA at " + std::to_string(size) + " bytes from " + hex(address) +
                  (address < flash_size ? ", in flash" : "") + ", but it reaches only data RAM");
}

std::optional<unsigned> Chip::selected_pin(uint32_t psel) {
  if (bit(psel, 31) || bits(psel, 5, 0) >= gpio_count) return std::nullopt;
  return bits(psel, 5, 0);
}

Peripheral::Peripheral(Chip& chip, unsigned id, Offsets modelled)
    : Device(chip, 0x40000000 + (0x1000 * id), 0x1000, modelled),
      chip_(chip),
      id_(id),
      write_buffer_(scheduler_, [this] { update_interrupt(); }) {
  add_modelled({{first_event, last_event}, {shorts, shorts}, {inten, intenclr}});
}

uint32_t Peripheral::read(uint32_t offset) {
  if (write_buffer_.armed()) update_interrupt();
  if (offset < first_event) return 0;
  if (offset <= last_event) return flag(bit(events_, bit_of(offset)), 0);
  return offset == intenset || offset == intenclr ? at(inten) : read_setting(offset);
}

void Peripheral::write(uint32_t offset, uint32_t value) {
  if (offset < first_event) {
    if (bit(value, 0)) run_task(offset);
  } else if (offset <= last_event) {
    set_bit(events_, bit_of(offset), bit(value, 0));
    // The write waits in a buffer, so a handler that returns at once, and does not read first, runs again.
    write_buffer_.fire_in(4 * chip_.core.period());
  } else if (offset >= inten && offset <= intenclr) {
    const std::array results{value, at(inten) | value, at(inten) & ~value};
    at(inten) = results[(offset - inten) / 4];
    interrupt_enables_changed();
    update_interrupt();
  } else if (offset == shorts) {
    at(shorts) = value;
  } else {
    write_setting(offset, value);
  }
}

void Peripheral::signal(uint32_t event, bool to_ppi) {
  set_bit(events_, bit_of(event), true);
  update_interrupt();
  if (to_ppi) chip_.route_event(base() + event);
}

void Peripheral::update_interrupt() {
  write_buffer_.cancel();
  chip_.core.set_interrupt_line(id_, (events_ & at(inten)) != 0);
}

void Peripheral::on_reset() {
  events_ = 0;
  reset_state();
  update_interrupt();
}

}  // namespace vole::sim::nrf52840

namespace vole::sim {

std::unique_ptr<Machine> make_nrf52840(const Options& options) {
  return std::make_unique<nrf52840::Chip>(options);
}

}  // namespace vole::sim
