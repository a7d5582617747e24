// The I2C controllers, which are Synopsys's DW_apb_i2c (4.3), as masters with 7-bit addresses.

#include <bit>

#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {
namespace {

constexpr uint32_t con = 0, tar = 4, data_cmd = 0x10, ss_hcnt = 0x14, fs_hcnt = 0x1c, fs_lcnt = 0x20;
constexpr uint32_t intr_stat = 0x2c, intr_mask = 0x30, raw_intr = 0x34, rx_tl = 0x38, tx_tl = 0x3c;
constexpr uint32_t clr_intr = 0x40, clr_gen_call = 0x68, enable = 0x6c, status = 0x70, txflr = 0x74,
                   rxflr = 0x78;
constexpr uint32_t abort_source = 0x80, dma_cr = 0x88, enable_status = 0x9c, spike_length = 0xa0;

enum Event : uint8_t {
  rx_under,
  rx_over,
  rx_full,
  tx_over,
  tx_empty,
  rd_req,
  tx_abrt,
  rx_done,
  activity,
  stop_det,
  start_det,
  gen_call
};
// In the order of their IC_CLR registers.
constexpr std::array cleared_events{rx_under, rx_over,  tx_over,  rd_req,    tx_abrt,
                                    rx_done,  activity, stop_det, start_det, gen_call};

constexpr unsigned read_bit = 8, stop_bit = 9, restart_bit = 10;
constexpr uint32_t address_not_acknowledged = 1, aborted_by_user = 1U << 16;

class I2c final : public Device {
 public:
  I2c(Chip& chip, unsigned index)
      : Device(chip, 0x40044000 + (0x4000 * index), 0x1000,
               {{con, fs_lcnt}, {intr_stat, spike_length}, {0xf4, 0xfc}}),
        chip_(chip),
        index_(index),
        timer_(scheduler_, [this] { finish_step(); }) {
    chip.pins.on_outside_change([this] { update(); });
  }

  uint32_t read(uint32_t offset) override {
    const bool active = step_ != Step::none || direction_.has_value();
    uint32_t value = 0;
    switch (offset) {
      case status:
        return flag(active, 0) | flag(!commands_.full(), 1) | flag(commands_.empty(), 2) |
               flag(!incoming_.empty(), 3) | flag(incoming_.full(), 4) | flag(active, 5);
      case txflr: return commands_.size();
      case rxflr: return incoming_.size();
      case enable_status: return flag(enabled() || active, 0);
      case data_cmd:
        if (incoming_.empty()) raise(rx_under);
        value = incoming_.pop();
        break;
      case clr_intr: at(raw_intr) = 0; break;
      default:
        if (offset < clr_intr || offset > clr_gen_call) return at(offset);
        set_bit(at(raw_intr), cleared_events[((offset - clr_intr) / 4) - 1], false);
        break;
    }
    if (!bit(at(raw_intr), tx_abrt)) at(abort_source) = 0;
    update();
    return value;
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset == data_cmd) {
      // After an abort the FIFO stays flushed until that is acknowledged.
      if (enabled() && !bit(at(raw_intr), tx_abrt) && !commands_.push(value)) raise(tx_over);
    } else if (offset == enable) {
      write_enable(value);
    } else if (enabled() && (offset <= fs_lcnt || offset == spike_length)) {
      if (value != at(offset))
        throw Violation(machine_.registers().describe(base() + offset) +
                        " is written while the controller is enabled, which ignores it");
    } else {
      store(offset, value);
    }
    update();
  }

 private:
  enum class Step : uint8_t { none, address, data, stop };

  bool enabled() const { return bit(at(enable), 0); }
  void raise(Event event) { set_bit(at(raw_intr), event, true); }

  void write_enable(uint32_t value) {
    const bool aborts = enabled() && bit(value, 1);
    at(enable) = value & 5;
    if (enabled() && (!bit(at(con), 0) || bit(at(con), 4)))
      chip_.warn("I2C as a slave, or with 10-bit addresses, is not modelled");
    if (aborts) abort(aborted_by_user);
    if (enabled()) return;
    commands_.clear();
    incoming_.clear();
    timer_.cancel();
    step_ = Step::none;
    direction_.reset();
  }

  // SDA and SCL alternate, and the two controllers take pairs in turn.
  uint32_t pins_of(unsigned signal) const {
    return chip_.mux->pins_with(Function::i2c, 0x11111111U << ((2 * index_) + signal));
  }
  bool bus_stuck() const {
    for (uint32_t pins = pins_of(0) | pins_of(1); pins != 0; pins &= pins - 1)
      if (chip_.pins.held_low_outside(std::countr_zero(pins))) return true;
    return false;
  }

  void begin(Step step, unsigned bit_count) {
    const uint32_t counts = bits(at(con), 2, 1) == 1 ? ss_hcnt : fs_hcnt;
    const uint64_t cycles = at(counts) + at(counts + 4) + at(spike_length) + 8;
    step_ = step;
    timer_.fire_in(Rate{.hertz = chip_.clocks.sys, .divisor = cycles}.duration_of(bit_count));
  }

  void abort(uint32_t source) {
    at(abort_source) = source | (commands_.size() << 23);
    raise(tx_abrt);
    commands_.clear();
    incoming_.clear();
    begin(Step::stop, 1);
  }

  void start_command() {
    command_ = commands_.pop();
    raise(activity);
    if (direction_ == bit(command_, read_bit) && !bit(command_, restart_bit)) {
      begin(Step::data, 9);
      return;
    }
    raise(start_det);
    direction_ = bit(command_, read_bit);
    begin(Step::address, 10);
  }

  void finish_step() {
    switch (std::exchange(step_, Step::none)) {
      case Step::address:
        if (pins_of(0) != 0 && pins_of(1) != 0 && chip_.i2c.start(bits(at(tar), 6, 0)))
          begin(Step::data, 9);
        else
          abort(address_not_acknowledged);
        break;
      case Step::data:
        if (!bit(command_, read_bit))
          chip_.i2c.write(command_);
        else if (!incoming_.push(chip_.i2c.read()))
          raise(rx_over);
        if (bit(command_, stop_bit)) begin(Step::stop, 1);
        break;
      default:
        direction_.reset();
        raise(stop_det);
        break;
    }
    update();
  }

  void update() {
    const bool holds_for_room = bit(at(con), 9) && incoming_.full();
    if (step_ == Step::none && !commands_.empty() && !bit(at(enable), 2) && !holds_for_room && !bus_stuck())
      start_command();
    const bool shifting = bit(at(con), 8) && (step_ == Step::address || step_ == Step::data);
    set_bit(at(raw_intr), tx_empty, enabled() && commands_.size() <= at(tx_tl) && !shifting);
    set_bit(at(raw_intr), rx_full, incoming_.size() > at(rx_tl));
    at(intr_stat) = at(raw_intr) & at(intr_mask);
    chip_.set_interrupt(23 + index_, at(intr_stat) != 0);
    chip_.set_dma_request(32 + (2 * index_), bit(at(dma_cr), 1) && !commands_.full());
    chip_.set_dma_request(33 + (2 * index_), bit(at(dma_cr), 0) && !incoming_.empty());
  }

  void on_reset() override {
    write_enable(0);
    update();
  }

  Chip& chip_;
  unsigned index_;
  Fifo<16> commands_, incoming_;
  uint32_t command_ = 0;
  Step step_ = Step::none;
  std::optional<bool> direction_;  // Whether the transfer that holds the bus reads.
  Timer timer_;
};

}  // namespace

void add_i2cs(Chip& chip) {
  chip.attach(Block::i2c0, chip.add<I2c>(chip, 0));
  chip.attach(Block::i2c1, chip.add<I2c>(chip, 1));
}

}  // namespace vole::sim::rp2040
