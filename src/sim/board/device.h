#pragma once

#include <functional>
#include <initializer_list>
#include <vector>

#include "sim/core/bits.h"
#include "sim/core/scheduler.h"

namespace vole::sim {

class Machine;

// Register offsets, both ends included.
struct OffsetRange {
  uint32_t first;
  uint32_t last;
};
using Offsets = std::initializer_list<OffsetRange>;

// A peripheral: a block of 32-bit registers, which start with the values in the chip's register table.
//
// A model says which of them it accounts for. An access to any other is reported, and reaches only the
// stored word. A plain Device is thus one whose listed registers have no effect that a run could show.
class Device {
 public:
  Device(Machine& machine, uint32_t base, uint32_t size, Offsets modelled);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual uint32_t read(uint32_t offset) { return at(offset); }
  virtual void write(uint32_t offset, uint32_t value) { store(offset, value); }
  virtual void clock_changed() {}
  void reset();

  uint32_t base() const { return base_; }
  uint32_t size() const { return 4 * words_.size(); }
  bool models(uint32_t offset) const { return words_[offset / 4].modelled; }
  uint32_t& at(uint32_t offset) { return words_[offset / 4].value; }
  uint32_t at(uint32_t offset) const { return words_[offset / 4].value; }
  // The bits that a write of one clears.
  uint32_t clearing_bits(uint32_t offset) const { return words_[offset / 4].clearing; }
  // Writes as the register table says: read-only bits stay, and ones clear the bits that are so made.
  void store(uint32_t offset, uint32_t value);

  // Why silicon would not answer now, as in "it is held in reset", or null.
  std::function<const char*()> obstacle;

 protected:
  virtual void on_reset() {}
  void add_modelled(Offsets modelled);
  void set_reset_value(uint32_t offset, uint32_t value) {
    words_[offset / 4].value = words_[offset / 4].reset = value;
  }
  Time now() const { return scheduler_.now(); }

  Machine& machine_;
  Scheduler& scheduler_;

 private:
  struct Word {
    uint32_t value = 0;
    uint32_t reset = 0;
    uint32_t writable = ~0U;
    uint32_t clearing = 0;
    bool modelled = false;
  };

  uint32_t base_;
  std::vector<Word> words_;
};

}  // namespace vole::sim
