// The UARTs, SPI and I2C, which share the layout of their FIFO registers.

#include <bit>

#include "sim/bl602/chip.h"
#include "sim/board/serial_line.h"

namespace vole::sim::bl602 {
namespace {

template <unsigned Depth>
class FifoDevice : public PresetDevice {
 public:
  // The transmitter's DMA request follows the receiver's.
  FifoDevice(Chip& chip, uint32_t base, Offsets modelled, const Values& values, unsigned receive_request)
      : PresetDevice(chip, base, 0x100, modelled, values), receive_request_(receive_request) {
    add_modelled({{fifo_control, read_data}});
  }

  uint32_t read(uint32_t offset) final {
    if (offset == fifo_levels)
      return (at(offset) & 0xffff0000) | (incoming_.size() << 8) | (Depth - outgoing_.size());
    if (offset != read_data) return read_setting(offset);
    at(fifo_control) |= flag(incoming_.empty(), 7);
    const uint32_t value = incoming_.pop();
    update();
    return value;
  }

  void write(uint32_t offset, uint32_t value) final {
    if (offset == write_data) {
      at(fifo_control) |= flag(!outgoing_.push(value), 4);
    } else if (offset == fifo_control) {
      if (bit(value, 2)) outgoing_.clear();
      if (bit(value, 3)) incoming_.clear();
      at(offset) = (value & 3) | (at(offset) & ((bit(value, 2) ? 0 : 0x30) | (bit(value, 3) ? 0 : 0xc0)));
    } else {
      write_setting(offset, value);
    }
    update();
  }

 protected:
  static constexpr uint32_t fifo_control = 0x80, fifo_levels = 0x84, write_data = 0x88, read_data = 0x8c;

  virtual uint32_t read_setting(uint32_t offset) = 0;
  virtual void write_setting(uint32_t offset, uint32_t value) = 0;
  virtual void advance() = 0;
  virtual void update_interrupt() = 0;
  virtual void stop() = 0;

  bool wants_data() const { return Depth - outgoing_.size() > bits(at(fifo_levels), 20, 16); }
  bool has_data() const { return incoming_.size() > bits(at(fifo_levels), 28, 24); }
  uint32_t fifo_errors() const { return bits(at(fifo_control), 7, 4); }
  void receive(uint32_t value) { at(fifo_control) |= flag(!incoming_.push(value), 6); }

  void update() {
    advance();
    update_interrupt();
    chip_.set_dma_request(receive_request_, bit(at(fifo_control), 1) && has_data());
    chip_.set_dma_request(receive_request_ + 1, bit(at(fifo_control), 0) && wants_data());
  }

  Fifo<Depth> outgoing_, incoming_;

 private:
  void on_reset() final {
    outgoing_.clear();
    incoming_.clear();
    stop();
    update();
  }

  unsigned receive_request_;
};

class Uart final : public FifoDevice<32>, public SerialLine {
 public:
  Uart(Chip& chip, unsigned index)
      : FifoDevice(chip, 0x4000a000 + (0x100 * index), {{tx_config, timeout}, {int_status, status}},
                   {{tx_config, 0x1700},
                    {rx_config, 0x700},
                    {bit_periods, 0xff00ff},
                    {timeout, 15},
                    {int_mask, 0xff},
                    {int_enable, 0xff}},
                   2 * index),
        SerialLine(chip, index == 0),
        index_(index),
        idle_timer_(scheduler_, [this] {
          timed_out_ = true;
          update();
        }) {}

 private:
  static constexpr uint32_t tx_config = 0, rx_config = 4, bit_periods = 8, timeout = 0x18;
  static constexpr uint32_t int_status = 0x20, int_mask = 0x24, int_clear = 0x28, int_enable = 0x2c,
                            status = 0x30;

  Rate baud() const { return {.hertz = chip_.clocks.uart, .divisor = bits(at(bit_periods), 15, 0) + 1}; }
  // Stop bits are counted in halves.
  Time frame_time() const override {
    const uint32_t config = at(tx_config);
    return baud().duration_of((2 * (2 + bits(config, 10, 8) + bits(config, 4, 4))) + bits(config, 13, 12) +
                              1) /
           2;
  }
  bool output_connected() const override { return chip_.global->routes_uart_signal((4 * index_) + 2); }
  bool accepts_input() const override {
    return bit(at(rx_config), 0) && !incoming_.full() && chip_.global->routes_uart_signal((4 * index_) + 3);
  }
  void sent(uint8_t /*byte*/) override { update(); }
  void received(uint8_t byte) override {
    receive(byte);
    idle_timer_.fire_in(baud().duration_of(at(timeout) + 1));
    update();
  }

  uint32_t read_setting(uint32_t offset) override {
    return offset == status ? flag(sending(), 0) : at(offset);
  }
  void write_setting(uint32_t offset, uint32_t value) override {
    if (offset == int_clear)
      timed_out_ &= !bit(value, 4);
    else
      store(offset, value);
  }

  void advance() override {
    if (bit(at(tx_config), 0) && !sending() && !outgoing_.empty()) {
      if (!bit(at(tx_config), 2))
        chip_.warn("the UART sends as if cr_utx_frm_en were set: packets of a fixed length are not modelled");
      send(outgoing_.pop() & low_mask(bits(at(tx_config), 10, 8) + 1));
    }
    listen();
  }

  void update_interrupt() override {
    at(int_status) = at(int_enable) & (flag(wants_data(), 2) | flag(has_data(), 3) | flag(timed_out_, 4) |
                                       flag((fifo_errors() & 3) != 0, 6) | flag(fifo_errors() > 3, 7));
    chip_.hart.set_interrupt_line(45 + index_, (at(int_status) & ~at(int_mask)) != 0);
  }

  void stop() override {
    abandon_sending();
    idle_timer_.cancel();
    timed_out_ = false;
  }

  unsigned index_;
  Timer idle_timer_;
  bool timed_out_ = false;
};

// SPI and I2C keep their interrupts' status, mask, clear and enable bits in the four bytes of one register.
template <unsigned Depth>
class BusMaster : public FifoDevice<Depth> {
 public:
  using FifoDevice<Depth>::FifoDevice;

 protected:
  static constexpr uint32_t config = 0, interrupts = 4;
  static constexpr uint32_t ended = 1;

  void write_interrupts(uint32_t value) {
    this->at(interrupts) = value & 0x3f003f00;
    latched_ &= ~(value >> 16);
  }
  void raise(unsigned line) {
    uint32_t& word = this->at(interrupts);
    const uint32_t status = latched_ | flag(this->wants_data(), 1) | flag(this->has_data(), 2) |
                            flag(this->fifo_errors() != 0, 5);
    word = merge_bits(word, status & (word >> 24), 0xff);
    this->chip_.hart.set_interrupt_line(line, (word & ~(word >> 8) & 0xff) != 0);
  }

  uint32_t latched_ = 0;
};

class Spi final : public BusMaster<4> {
 public:
  explicit Spi(Chip& chip)
      : BusMaster(chip, 0x4000a200, {{config, busy}, {periods, 0x1c}},
                  {{interrupts, 0x3f003f00}, {periods, 0x0f0f0f0f}, {interval, 15}}, 10),
        timer_(scheduler_, [this] { finish_frame(); }) {}

 private:
  static constexpr uint32_t busy = 8, periods = 0x10, interval = 0x14;

  unsigned frame_bits() const { return 8 * (bits(at(config), 3, 2) + 1); }

  uint32_t read_setting(uint32_t offset) override {
    return offset == busy ? flag(timer_.armed(), 0) : at(offset);
  }
  void write_setting(uint32_t offset, uint32_t value) override {
    offset == interrupts ? write_interrupts(value) : store(offset, value);
    if (bit(at(config), 1) || bit(at(config), 8))
      chip_.warn("SPI as a slave, or ignoring part of a frame, is not modelled");
  }

  void advance() override {
    if (!bit(at(config), 0) || timer_.armed() || outgoing_.empty()) return;
    if (!chip_.global->spi_is_master())
      throw Violation("SPI is to send as a master while glb_parm has its pins set for a slave");
    shifting_ = outgoing_.pop();
    const unsigned bit_cycles = bits(at(periods), 23, 16) + bits(at(periods), 31, 24) + 2;
    timer_.fire_in(
        Rate{.hertz = chip_.clocks.spi}.duration_of((frame_bits() * bit_cycles) + at(interval) + 1));
  }

  void finish_frame() {
    const uint32_t miso = chip_.global->miso_pins();
    const uint32_t idle = chip_.pins.level(std::countr_zero(miso)) ? ~0U : 0;
    receive((chip_.options.spi_loopback && miso != 0 ? shifting_ : idle) & low_mask(frame_bits()));
    if (outgoing_.empty()) latched_ |= ended;
    update();
  }

  void update_interrupt() override { raise(43); }
  void stop() override {
    timer_.cancel();
    latched_ = 0;
  }

  Timer timer_;
  uint32_t shifting_ = 0;
};

// Sends one packet each time that it is enabled: an address, up to four bytes of sub-address, and the data.
class I2c final : public BusMaster<2> {
 public:
  explicit I2c(Chip& chip)
      : BusMaster(chip, 0x4000a300, {{config, periods}},
                  {{config, 0xa},
                   {interrupts, 0x3f003f00},
                   {0x10, 0x0f0f0f0f},
                   {0x14, 0x0f0f0f0f},
                   {periods, 0x0f0f0f0f}},
                  6),
        timer_(scheduler_, [this] { finish_step(); }) {
    chip.pins.on_outside_change([this] { update(); });
  }

 private:
  static constexpr uint32_t sub_address = 8, busy = 0xc, periods = 0x18, not_acknowledged = 8;
  enum class Step : uint8_t { idle, addressing, data, stopping };

  bool reads() const { return bit(at(config), 1); }
  unsigned length() const { return bits(at(config), 23, 16) + 1; }
  unsigned sub_address_size() const { return bit(at(config), 4) ? bits(at(config), 6, 5) + 1 : 0; }

  uint32_t read_setting(uint32_t offset) override {
    return offset == busy ? flag(step_ != Step::idle, 0) : at(offset);
  }
  void write_setting(uint32_t offset, uint32_t value) override {
    if (offset == config && bit(value ^ at(config), 0)) {
      timer_.cancel();
      step_ = bit(value, 0) ? Step::addressing : Step::idle;
      done_ = 0;
    }
    offset == interrupts ? write_interrupts(value) : store(offset, value);
  }

  bool bus_stuck() const {
    for (uint32_t pins = chip_.global->pins_with(Function::i2c); pins != 0; pins &= pins - 1)
      if (chip_.pins.held_low_outside(std::countr_zero(pins))) return true;
    return false;
  }

  // The clock is held while the FIFO has no word to send, or no room for one.
  void advance() override {
    if (step_ == Step::idle || timer_.armed() || bus_stuck()) return;
    unsigned bit_count = 1;
    if (step_ == Step::addressing)
      bit_count = 10 + (9 * sub_address_size()) + (reads() && sub_address_size() != 0 ? 10 : 0);
    if (step_ == Step::data) {
      if (done_ % 4 == 0 && (reads() ? incoming_.full() : outgoing_.empty())) return;
      if (done_ % 4 == 0) word_ = reads() ? 0 : outgoing_.pop();
      bit_count = 9;
    }
    const uint32_t phases = at(periods);
    const unsigned cycles =
        bits(phases, 7, 0) + bits(phases, 15, 8) + bits(phases, 23, 16) + bits(phases, 31, 24) + 4;
    timer_.fire_in(Rate{.hertz = chip_.clocks.i2c, .divisor = cycles}.duration_of(bit_count));
  }

  bool address_device() {
    // SCL is on the even pins, and SDA on the odd.
    const uint32_t pins = chip_.global->pins_with(Function::i2c);
    if ((pins & 0x555555) == 0 || (pins & 0xaaaaaa) == 0 || !chip_.i2c.start(bits(at(config), 14, 8)))
      return false;
    for (unsigned i = 0; i < sub_address_size(); ++i) chip_.i2c.write(at(sub_address) >> (8 * i));
    return true;
  }

  void finish_step() {
    if (step_ == Step::addressing) {
      step_ = address_device() ? Step::data : Step::stopping;
      if (step_ == Step::stopping) latched_ |= not_acknowledged;
    } else if (step_ == Step::data) {
      const unsigned shift = 8 * (done_++ % 4);
      if (reads())
        word_ |= uint32_t{chip_.i2c.read()} << shift;
      else
        chip_.i2c.write(word_ >> shift);
      if (reads() && (done_ % 4 == 0 || done_ >= length())) receive(word_);
      if (done_ >= length()) step_ = Step::stopping;
    } else {
      step_ = Step::idle;
      latched_ |= ended;
    }
    update();
  }

  void update_interrupt() override { raise(48); }
  void stop() override {
    timer_.cancel();
    step_ = Step::idle;
    latched_ = 0;
  }

  Timer timer_;
  Step step_ = Step::idle;
  unsigned done_ = 0;
  uint32_t word_ = 0;
};

}  // namespace

void add_serial_ports(Chip& chip) {
  auto& console = chip.add<Uart>(chip, 0);
  chip.routing_changed = [&console] { console.listen(); };
  chip.global->attach(Block::uart0, console, &chip.clocks.uart);
  chip.global->attach(Block::uart1, chip.add<Uart>(chip, 1), &chip.clocks.uart);
  chip.global->attach(Block::spi, chip.add<Spi>(chip), &chip.clocks.spi);
  chip.global->attach(Block::i2c, chip.add<I2c>(chip), &chip.clocks.i2c);
}

}  // namespace vole::sim::bl602
