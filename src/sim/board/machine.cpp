#include "sim/board/machine.h"

#include <algorithm>
#include <cstdlib>

#include "support/error.h"

namespace vole::sim {

Machine::Machine(const Options& options, unsigned pin_count, RegisterIndex registers)
    : options(options),
      pins(pin_count),
      console(options),
      i2c(options.i2c_devices),
      registers_(std::move(registers)),
      deferred_timer_(scheduler, [this] { std::exchange(deferred_, nullptr)(); }),
      random_state_(options.seed) {}

Machine::~Machine() = default;

// The top half of Knuth's 64-bit linear congruential generator, which is the same on every host.
uint32_t Machine::random() {
  random_state_ = (random_state_ * 6364136223846793005U) + 1442695040888963407U;
  return random_state_ >> 32;
}

std::span<uint8_t> Machine::allocate(uint32_t size, Fill fill) {
  // calloc leaves untouched pages unmapped, which matters for the hundreds of megabytes of QEMU's boards.
  uint8_t* start = options.allocate_memory != nullptr
                       ? options.allocate_memory(size)
                       : storage_.emplace_back(static_cast<uint8_t*>(std::calloc(size, 1)), std::free).get();
  if (start == nullptr) throw Error("there is not enough memory for the simulated board");
  const std::span<uint8_t> bytes(start, size);
  if (fill == Fill::erased) std::ranges::fill(bytes, 0xff);
  if (fill == Fill::noise) std::ranges::generate(bytes, [this] { return random() >> 24; });
  return bytes;
}

void Machine::map(uint32_t base, std::span<uint8_t> bytes, bool writable) {
  std::erase_if(regions_, [base](const Region& region) { return region.base == base; });
  regions_.push_back({.base = base, .bytes = bytes, .writable = writable});
}

const Machine::Region* Machine::region_at(uint32_t address) const {
  for (const Region& region : regions_)
    if (address - region.base < region.bytes.size()) return &region;
  return nullptr;
}

std::span<uint8_t> Machine::memory_at(uint32_t address) {
  const Region* region = region_at(address);
  return region == nullptr ? std::span<uint8_t>() : region->bytes.subspan(address - region->base);
}

void Machine::load(const image::Image& image) {
  for (const image::Segment& segment : image.segments()) {
    const std::span<uint8_t> memory = memory_at(segment.address);
    if (memory.size() < segment.bytes.size())
      throw Error("it has bytes for " + hex(segment.address + memory.size()) +
                  ", where this chip has no memory");
    std::ranges::copy(segment.bytes, memory.begin());
  }
}

uint8_t* Machine::page(uint32_t address, Access access) {
  const Region* region = region_at(address);
  if (region == nullptr || (access == Access::write && !region->writable)) return nullptr;
  return memory_obstacle(address) == nullptr ? &region->bytes[address - region->base] : nullptr;
}

void Machine::check_available(uint32_t address, Access access) {
  static constexpr std::array verbs{"a read of ", "a write to ", "an instruction fetch from "};
  if (const char* obstacle = memory_obstacle(address))
    throw Violation(verbs[static_cast<unsigned>(access)] + hex(address) + " while " + obstacle);
}

std::optional<uint32_t> Machine::read(uint32_t address, unsigned size, Access access) {
  if (const Region* region = region_at(address)) {
    check_available(address, access);
    uint32_t value = 0;
    std::memcpy(&value, &region->bytes[address - region->base], size);
    return value;
  }
  const std::optional<uint32_t> word =
      access == Access::fetch ? std::nullopt : read_peripheral(address & ~3U);
  if (!word) return std::nullopt;
  return (*word >> (8 * (address % 4))) & low_mask(8 * size);
}

bool Machine::write(uint32_t address, unsigned size, uint32_t value) {
  const Region* region = region_at(address);
  if (region == nullptr) return write_peripheral(address, size, value);
  if (!region->writable) return write_read_only(address, size, value);
  check_available(address, Access::write);
  std::memcpy(&region->bytes[address - region->base], &value, size);
  return true;
}

bool Machine::write_read_only(uint32_t /*address*/, unsigned /*size*/, uint32_t /*value*/) { return false; }

Device& Machine::add_passive(uint32_t base, uint32_t size, Offsets modelled) {
  return add<Device>(*this, base, size, modelled);
}

Device* Machine::reach(uint32_t address, Access access) {
  const auto next = devices_.upper_bound(address);
  Device* device = next == devices_.begin() ? nullptr : std::prev(next)->second.get();
  if (device == nullptr || address - device->base() >= device->size()) {
    if (registers_.within(address, 1).empty()) return nullptr;
    device = &add_passive(address, 4, {});
  }
  if (const char* obstacle = device->obstacle ? device->obstacle() : nullptr)
    throw Violation(registers_.describe(address) + (access == Access::write ? " is written" : " is read") +
                    " while " + obstacle);
  if (!device->models(address - device->base())) report_unmodelled(address);
  return device;
}

std::optional<uint32_t> Machine::read_peripheral(uint32_t address) {
  Device* device = reach(address, Access::read);
  if (device == nullptr) return std::nullopt;
  const uint32_t offset = address - device->base();
  return device->models(offset) ? device->read(offset) : device->at(offset);
}

bool Machine::write_peripheral(uint32_t address, unsigned size, uint32_t value) {
  Device* device = reach(address & ~3U, Access::write);
  if (device == nullptr) return false;
  const uint32_t offset = (address & ~3U) - device->base();
  const unsigned shift = 8 * (address % 4);
  value = merge_bits(device->at(offset), value << shift, low_mask(8 * size) << shift);
  device->models(offset) ? device->write(offset, value) : device->store(offset, value);
  return true;
}

void Machine::reset_devices() {
  for (const auto& [base, device] : devices_) device->reset();
}

void Machine::clock_changed() {
  for (const auto& [base, device] : devices_) device->clock_changed();
}

void Machine::forget_pages() {
  for (Core* core : cores_) core->forget_pages();
}

WakingCores Machine::waking_cores() {
  WakingCores waking;
  for (Core* core : cores_) {
    if (!core->awake()) continue;
    waking.ahead = core;
    if (waking.behind == nullptr || core->time() < waking.behind->time())
      std::swap(waking.behind, waking.ahead);
  }
  return waking;
}

void Machine::send_event() {
  for (Core* core : cores_) core->receive_event();
}

void Machine::after_instruction(std::function<void()> action) {
  deferred_ = std::move(action);
  deferred_timer_.fire_in(0);
}

void Machine::request_reset() {
  after_instruction([this] { boot(); });
}

void Machine::exit(int status) {
  exit_status_ = status;
  scheduler.end_slice();
}

void Machine::warn(const std::string& message) {
  if (warned_.emplace(message, true).second && on_warning) on_warning(message);
}

void Machine::report_unmodelled(uint32_t address) {
  warn("the register " + registers_.describe(address) + " is not modelled");
}

}  // namespace vole::sim
