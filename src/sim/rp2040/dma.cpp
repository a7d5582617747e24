// The DMA controller (2.5), without its pacing timers and checksum unit.

#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {
namespace {

constexpr unsigned channel_count = 12;
constexpr uint32_t stride = 0x40, read_addr = 0, write_addr = 4, trans_count = 8, ctrl = 0xc;
constexpr uint32_t intr = 0x400, inte0 = 0x404, ints1 = 0x41c, multi_trigger = 0x430, chan_abort = 0x444,
                   n_channels = 0x448;
// Each channel has its four registers in four orders, and the last of each order starts it.
constexpr std::array<uint32_t, 16> aliases{
    read_addr, write_addr,  trans_count, ctrl,       ctrl, read_addr,  write_addr,  trans_count,
    ctrl,      trans_count, read_addr,   write_addr, ctrl, write_addr, trans_count, read_addr};
constexpr unsigned quiet_bit = 21, busy_bit = 24, write_error_bit = 29, read_error_bit = 30;
constexpr unsigned unpaced = 0x3f, first_timer = 0x3b;

class Dma final : public Device {
 public:
  explicit Dma(Chip& chip)
      : Device(chip, 0x50000000, 0x1000,
               {{0, (stride * channel_count) - 4},
                {intr, ints1},
                {multi_trigger, multi_trigger},
                {chan_abort, n_channels}}),
        chip_(chip),
        timer_(scheduler_, [this] { serve(); }) {
    chip.wake_dma = [this] { wake(); };
    chip.pulse_dma_request = [this](unsigned request) {
      for (unsigned i = 0; i < channel_count; ++i) {
        if (request_of(i) != request || !bit(busy_, i)) continue;
        ++channels_[i].credit;
        wake();
      }
    };
  }

  uint32_t read(uint32_t offset) override {
    if (offset == n_channels) return channel_count;
    if (offset >= intr) return at(offset % 16 == 0 && offset < multi_trigger ? intr : offset);
    const unsigned index = offset / stride;
    const uint32_t name = aliases[(offset % stride) / 4];
    const uint32_t value = at((index * stride) + name);
    if (name == trans_count) return channels_[index].remaining;
    return name == ctrl ? value | flag(bit(busy_, index), busy_bit) | flag(bits(value, 30, 29) != 0, 31)
                        : value;
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset < intr) {
      write_channel(offset, value);
    } else if (offset == multi_trigger) {
      for (unsigned i = 0; i < channel_count; ++i)
        if (bit(value, i)) trigger(i);
    } else if (offset == chan_abort) {
      // Erratum E13: aborting a channel that has transfers in flight raises its interrupt.
      for (unsigned i = 0; i < channel_count; ++i)
        if (bit(value, i) && can_transfer(i)) set_bit(at(intr), i, true);
      busy_ &= ~value;
    } else if (offset <= ints1 && (offset % 16 == 0 || offset % 16 == 0xc)) {
      at(intr) &= ~value;
    } else {
      store(offset, value);
    }
    update_interrupts();
  }

 private:
  struct Channel {
    uint32_t remaining = 0;
    uint32_t credit = 0;
  };

  uint32_t control(unsigned index) const { return at((index * stride) + ctrl); }
  unsigned request_of(unsigned index) const { return bits(control(index), 20, 15); }

  void write_channel(uint32_t offset, uint32_t value) {
    const unsigned index = offset / stride;
    store((index * stride) + aliases[(offset % stride) / 4], value);
    // The atomic aliases of the bus start from the stored word.
    for (uint32_t i = 0; i < aliases.size(); ++i)
      at((index * stride) + (4 * i)) = at((index * stride) + aliases[i]);
    if (offset % 16 == 0xc && value != 0) trigger(index);
    if (offset % 16 == 0xc && value == 0 && bit(control(index), quiet_bit)) set_bit(at(intr), index, true);
    wake();
  }

  void trigger(unsigned index) {
    if (!bit(control(index), 0) || bit(busy_, index)) return;
    if (request_of(index) >= first_timer && request_of(index) != unpaced)
      chip_.warn("DMA's pacing timers are not modelled");
    channels_[index] = {.remaining = at((index * stride) + trans_count)};
    set_bit(busy_, index, true);
    wake();
  }

  void wake() {
    if (busy_ != 0 && !timer_.armed()) timer_.fire_in(chip_.core(0).period());
  }

  bool can_transfer(unsigned index) const {
    return bit(busy_, index) && bit(control(index), 0) &&
           (request_of(index) == unpaced || channels_[index].credit != 0 ||
            chip_.dma_requested(request_of(index)));
  }

  // One transfer a cycle, done a few at a time.
  void serve() {
    constexpr unsigned burst = 8;
    unsigned done = 0;
    for (unsigned i = 0; i < channel_count; ++i)
      for (unsigned n = 0; n < burst && can_transfer(i); ++n, ++done) transfer(i);
    if (done != 0) timer_.fire_in(done * chip_.core(0).period());
    update_interrupts();
  }

  void transfer(unsigned index) {
    Channel& channel = channels_[index];
    const uint32_t setting = control(index);
    if (channel.remaining != 0) {
      if (channel.credit != 0) --channel.credit;
      if (const std::optional<unsigned> error_bit = move(index)) {
        set_bit(at((index * stride) + ctrl), *error_bit, true);
        set_bit(busy_, index, false);
        set_bit(at(intr), index, true);
        return;
      }
      if (--channel.remaining != 0) return;
    }
    set_bit(busy_, index, false);
    if (!bit(setting, quiet_bit)) set_bit(at(intr), index, true);
    if (const unsigned next = bits(setting, 14, 11); next != index && next < channel_count) trigger(next);
  }

  // Gives the bit of CTRL for a bus error, if there is one. The SIO belongs to the cores, and is out of
  // reach.
  std::optional<unsigned> move(unsigned index) {
    constexpr uint32_t sio = 0xd0000000;
    const uint32_t setting = control(index);
    const unsigned size = 1U << std::min(bits(setting, 3, 2), 2U);
    const auto advance = [&](uint32_t name, bool increments, bool wraps) {
      uint32_t& address = at((index * stride) + name);
      const uint32_t ring = wraps && bits(setting, 9, 6) != 0 ? low_mask(bits(setting, 9, 6)) : ~0U;
      return std::exchange(address, merge_bits(address, address + (increments ? size : 0), ring)) &
             ~(size - 1);
    };
    const uint32_t source = advance(read_addr, bit(setting, 4), !bit(setting, 10));
    const uint32_t destination = advance(write_addr, bit(setting, 5), bit(setting, 10));
    const std::optional<uint32_t> value =
        source < sio ? chip_.read(source, size, Access::read) : std::nullopt;
    if (!value) return read_error_bit;
    const uint32_t data = bit(setting, 22) ? __builtin_bswap32(*value) >> (32 - (8 * size)) : *value;
    if (destination >= sio || !chip_.write(destination, size, data)) return write_error_bit;
    return std::nullopt;
  }

  void update_interrupts() {
    for (unsigned line = 0; line < 2; ++line) {
      const uint32_t enables = inte0 + (16 * line);
      at(enables + 8) = (at(intr) & at(enables)) | at(enables + 4);
      chip_.set_interrupt(11 + line, at(enables + 8) != 0);
    }
  }

  void on_reset() override {
    busy_ = 0;
    channels_ = {};
    update_interrupts();
  }

  Chip& chip_;
  Timer timer_;
  uint32_t busy_ = 0;
  std::array<Channel, channel_count> channels_{};
};

}  // namespace

void add_dma(Chip& chip) { chip.attach(Block::dma, chip.add<Dma>(chip)); }

}  // namespace vole::sim::rp2040
