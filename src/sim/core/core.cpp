#include "sim/core/core.h"

#include <algorithm>
#include <cstdio>

#include "sim/core/bits.h"

namespace vole::sim {

std::string hex(uint32_t value) {
  std::array<char, 11> text{};
  (void)std::snprintf(text.data(), text.size(), "0x%08x", value);
  return text.data();
}

void Core::run_until(Time end) {
  slice_end_ = std::max(cycle_at(end), cycles_ + 1);
  while (cycles_ < slice_end_ && !sleeping_) {
    for (Observer* observer : observers_) observer->before_step(*this);
    if (!take_interrupt()) {
      stop_ = observers_.empty() ? slice_end_ : 0;
      execute();
    }
    for (Observer* observer : observers_) observer->after_step(*this);
  }
}

uint64_t Core::cycle_at(Time time) const {
  return time <= base_time_ ? base_cycles_ : base_cycles_ + ((time - base_time_ - 1) / period_) + 1;
}

void Core::stop_at(Time time) {
  slice_end_ = std::min(slice_end_, cycle_at(time));
  stop_ = std::min(stop_, slice_end_);
}

void Core::look_up() {
  stop_ = 0;
  // The other core's slice was cut for a chip on which this one slept.
  if (sleeping_) scheduler_.end_slice();
}

void Core::sleep() {
  stop_ = 0;
  if (should_wake()) return;
  sleeping_ = true;
  sleep_changed();
}

bool Core::awake() {
  if (!sleeping_) return true;
  if (held_ || !should_wake()) return false;
  slept_ = time_asleep();
  rebase(std::max(time(), scheduler_.now()));
  sleeping_ = false;
  sleep_changed();
  return true;
}

void Core::set_held(bool held) {
  held_ = held;
  if (held) sleeping_ = true;
  look_up();
}

Time Core::time_asleep() const {
  return slept_ + (sleeping_ ? std::max(scheduler_.now(), time()) - time() : 0);
}

void Core::rebase(Time time) {
  base_time_ = time;
  base_cycles_ = cycles_;
}

void Core::set_frequency(uint64_t hertz) {
  rebase(time());
  period_ = (second + (hertz / 2)) / hertz;
  stop_at(0);
}

void Core::reset_execution(uint32_t pc) {
  slept_ = time_asleep();
  rebase(std::max(time(), scheduler_.now()));
  pc_ = next_pc_ = pc;
  sleeping_ = held_ = false;
  last_fault_ = {};
  forget_pages();
}

void Core::forget_pages() {
  for (CachedPage* page : filled_) page->address = no_page;
  filled_.clear();
  code_size_ = 0;
}

void Core::cache_page(PageCache& cache, uint32_t address, Access access) {
  const uint32_t start = address & ~(page_size - 1);
  uint8_t* bytes = bus_.page(start, access);
  if (bytes == nullptr || !permits(start, page_size, access)) return;
  CachedPage& page = cache[slot_of(address)];
  if (page.address == no_page) filled_.push_back(&page);
  page = {.address = start, .bytes = bytes};
}

uint32_t Core::load_slowly(uint32_t address, unsigned size, Access access) {
  if (address % size != 0) {
    check_unaligned(address, size, access);
    uint32_t value = 0;
    for (unsigned i = 0; i < size; ++i) value |= load<uint8_t>(address + i) << (8 * i);
    return value;
  }
  if (!permits(address, size, access)) raise_access_fault(AccessFault::forbidden, address, access);
  std::optional<uint32_t> value = access == Access::read ? read_private(address, size) : std::nullopt;
  if (value) return *value & low_mask(8 * size);
  cache_page(access == Access::read ? readable_ : executable_, address, access);
  value = bus_.read(address, size, access);
  if (!value) raise_access_fault(AccessFault::bus_error, address, access);
  return *value & low_mask(8 * size);
}

void Core::store_slowly(uint32_t address, unsigned size, uint32_t value) {
  if (address % size != 0) {
    check_unaligned(address, size, Access::write);
    for (unsigned i = 0; i < size; ++i) store<uint8_t>(address + i, value >> (8 * i));
    return;
  }
  if (!permits(address, size, Access::write))
    raise_access_fault(AccessFault::forbidden, address, Access::write);
  if (write_private(address, size, value)) return;
  cache_page(writable_, address, Access::write);
  if (!bus_.write(address, size, value)) raise_access_fault(AccessFault::bus_error, address, Access::write);
}

uint32_t Core::fetch_slowly(uint32_t address) {
  const CachedPage& page = executable_[slot_of(address)];
  if (page.address != tag_of<uint16_t>(address)) return load_slowly(address, 2, Access::fetch);
  code_ = page;
  code_size_ = page_size;
  return fetch(address);
}

std::string Core::describe(AccessFault fault, uint32_t address, Access access) {
  static constexpr std::array verbs{"a read of ", "a write to ", "an instruction fetch from "};
  return verbs[static_cast<unsigned>(access)] + hex(address) +
         (fault == AccessFault::forbidden ? ", which is protected" : ", which the bus refused");
}

}  // namespace vole::sim
