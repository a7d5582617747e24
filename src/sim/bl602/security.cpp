// The parts of the security engine that start-up needs: SHA-256, with which the ROM checks an image, and
// random numbers.

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/SHA256.h>

#include "sim/bl602/chip.h"

namespace vole::sim::bl602 {
namespace {

// Software pads the message, and feeds it in blocks. Only the hash of a whole message is worked out.
class Hasher final : public PresetDevice {
 public:
  explicit Hasher(Chip& chip)
      : PresetDevice(chip, 0x40004000, 0x100, {{control, source}, {0xc, 0x2c}}, {{0xc, 1}}) {}

  void write(uint32_t offset, uint32_t value) override {
    at(offset) = offset == control ? value & ~0x703U : value;
    if (offset != control || !bit(value, 1) || !bit(value, 5)) return;
    if (bits(value, 4, 2) != 0 || bit(value, 15))
      chip_.warn("of the security engine's hashes, only plain SHA-256 is modelled");
    if (!bit(value, 6)) fed_.clear();
    for (uint32_t i = 0; i < block_bytes * bits(value, 31, 16); ++i) {
      const std::optional<uint32_t> byte = chip_.read(at(source) + i, 1, Access::read);
      if (!byte)
        throw Violation("the security engine is to hash " + hex(at(source) + i) + ", where nothing answers");
      fed_.push_back(*byte);
    }
    finish();
  }

 private:
  static constexpr uint32_t control = 0, source = 4, first_word = 0x10, block_bytes = 64;

  void finish() {
    if (fed_.empty()) return;
    const uint64_t length = llvm::support::endian::read64be(&fed_[fed_.size() - 8]) / 8;
    if ((length + 8) / block_bytes != (fed_.size() / block_bytes) - 1 || fed_[length] != 0x80) return;
    const std::array<uint8_t, 32> hash = llvm::SHA256::hash({fed_.data(), length});
    for (uint32_t i = 0; i < hash.size(); i += 4)
      at(first_word + i) = llvm::support::endian::read32le(&hash[i]);
  }

  std::vector<uint8_t> fed_;
};

// The security engine's generator, which makes 32 bytes at each trigger.
class RandomNumbers final : public PresetDevice {
 public:
  explicit RandomNumbers(Chip& chip)
      : PresetDevice(chip, 0x40004200, 0x100, {{control, last_word}}), busy_(scheduler_, [this] {
          for (uint32_t word = first_word; word <= last_word; word += 4) at(word) = chip_.random();
        }) {}

  uint32_t read(uint32_t offset) override { return at(offset) | flag(offset == control && busy_.armed(), 0); }
  void write(uint32_t offset, uint32_t value) override {
    if (offset != control) return;
    at(control) = value & 0x804;
    if (bits(value, 2, 1) == 3) busy_.fire_in(5 * microsecond);
    if (!bit(value, 3)) return;
    for (uint32_t word = first_word; word <= last_word; word += 4) at(word) = 0;
  }

 private:
  static constexpr uint32_t control = 0, first_word = 8, last_word = 0x24;

  void on_reset() override { busy_.cancel(); }

  Timer busy_;
};

}  // namespace

void add_security_engine(Chip& chip) {
  chip.add<Hasher>(chip);
  chip.add<RandomNumbers>(chip);
}

}  // namespace vole::sim::bl602
