#include "sim/board/device.h"

#include "sim/board/machine.h"

namespace vole::sim {

Device::Device(Machine& machine, uint32_t base, uint32_t size, Offsets modelled)
    : machine_(machine), scheduler_(machine.scheduler), base_(base), words_(size / 4) {
  for (const KnownRegister& known : machine.registers().within(base, size))
    words_[(known.address - base) / 4] = {
        .value = known.reset, .reset = known.reset, .writable = known.writable, .clearing = known.clearing};
  add_modelled(modelled);
}

void Device::add_modelled(Offsets modelled) {
  for (const OffsetRange& range : modelled)
    for (uint32_t offset = range.first; offset <= range.last; offset += 4)
      words_.at(offset / 4).modelled = true;
}

void Device::reset() {
  for (Word& word : words_) word.value = word.reset;
  on_reset();
}

void Device::store(uint32_t offset, uint32_t value) {
  Word& word = words_[offset / 4];
  word.value = merge_bits(word.value, value, word.writable) & ~(value & word.clearing);
}

}  // namespace vole::sim
