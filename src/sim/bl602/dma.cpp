// The DMA controller, which is laid out like ARM's PL080, with its linked lists.

#include "sim/bl602/chip.h"

namespace vole::sim::bl602 {
namespace {

constexpr unsigned channel_count = 4;
constexpr uint32_t any_status = 0, done_status = 4, done_clear = 8, error_status = 0xc, error_clear = 0x10;
constexpr uint32_t raw_done = 0x14, raw_errors = 0x18, enabled_channels = 0x1c, top_config = 0x30;
constexpr uint32_t source = 0, destination = 4, next_item = 8, control = 0xc, config = 0x10;

class Dma final : public PresetDevice {
 public:
  explicit Dma(Chip& chip)
      : PresetDevice(chip, 0x4000c000, 0x1000,
                     {{any_status, enabled_channels},
                      {top_config, 0x34},
                      {0x100, 0x110},
                      {0x200, 0x210},
                      {0x300, 0x310},
                      {0x400, 0x410}}),
        timer_(scheduler_, [this] { serve(); }) {
    chip.wake_dma = [this] { wake(); };
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset == done_clear || offset == error_clear)
      at(offset == done_clear ? raw_done : raw_errors) &= ~value;
    else if (offset >= top_config)
      store(offset, value);
    update();
    wake();
  }

 private:
  uint32_t& setting(unsigned channel, uint32_t name) { return at((0x100 * (channel + 1)) + name); }

  void wake() {
    if (at(enabled_channels) != 0 && !timer_.armed()) timer_.fire_in(chip_.hart.period());
  }

  bool can_transfer(unsigned channel) {
    const uint32_t options = setting(channel, config);
    return bit(at(top_config), 0) && bit(options, 0) && !bit(options, 18) &&
           (!bit(options, 12) || chip_.dma_requested(bits(options, 5, 1))) &&
           (!bit(options, 11) || chip_.dma_requested(bits(options, 10, 6)));
  }

  void serve() {
    constexpr unsigned burst = 8;
    unsigned done = 0;
    for (unsigned i = 0; i < channel_count; ++i) {
      for (unsigned n = 0; n < burst && can_transfer(i); ++n, ++done) {
        if (transfer(i)) continue;
        set_bit(at(raw_errors), i, true);
        set_bit(setting(i, config), 0, false);
      }
    }
    if (done != 0) timer_.fire_in(Rate{.hertz = chip_.clocks.bclk}.duration_of(2 * uint64_t{done}));
    update();
  }

  // False for a bus error.
  bool transfer(unsigned channel) {
    uint32_t& form = setting(channel, control);
    if (bits(form, 20, 18) != bits(form, 23, 21) || bit(setting(channel, config), 13))
      throw Violation("DMA between different widths, or whose length a peripheral decides, is not modelled");
    const unsigned size = 1U << std::min(bits(form, 20, 18), 2U);
    if (bits(form, 11, 0) != 0) {
      const std::optional<uint32_t> value =
          chip_.read(setting(channel, source) & ~(size - 1), size, Access::read);
      if (!value || !chip_.write(setting(channel, destination) & ~(size - 1), size, *value)) return false;
      setting(channel, source) += bit(form, 26) ? size : 0;
      setting(channel, destination) += bit(form, 27) ? size : 0;
      if (bits(--form, 11, 0) != 0) return true;
    }
    at(raw_done) |= flag(bit(form, 31), channel);
    const uint32_t item = setting(channel, next_item) & ~3U;
    if (item == 0) set_bit(setting(channel, config), 0, false);
    for (uint32_t name = source; item != 0 && name <= control; name += 4) {
      const std::optional<uint32_t> word = chip_.read(item + name, 4, Access::read);
      if (!word) return false;
      setting(channel, name) = *word;
    }
    return true;
  }

  // Unlike a PL080's, the channels' interrupt bits are masks.
  void update() {
    for (unsigned i = 0; i < channel_count; ++i) {
      set_bit(at(enabled_channels), i, bit(setting(i, config), 0));
      set_bit(at(done_status), i, bit(at(raw_done), i) && !bit(setting(i, config), 15));
      set_bit(at(error_status), i, bit(at(raw_errors), i) && !bit(setting(i, config), 14));
    }
    at(any_status) = at(done_status) | at(error_status);
    chip_.hart.set_interrupt_line(31, at(any_status) != 0);
  }

  void on_reset() override { update(); }

  Timer timer_;
};

}  // namespace

void add_dma(Chip& chip) { chip.global->attach(Block::dma, chip.add<Dma>(chip)); }

}  // namespace vole::sim::bl602
