// The UARTs, which are ARM's PL011 (4.2), and the SPI controllers, which are its PL022 (4.4).

#include "sim/board/serial_line.h"
#include "sim/rp2040/chip.h"

namespace vole::sim::rp2040 {
namespace {

class Pl011 final : public Device, public SerialLine {
 public:
  Pl011(Chip& chip, unsigned index)
      : Device(chip, 0x40034000 + (0x4000 * index), 0x1000,
               {{dr, 4}, {fr, fr}, {ibrd, dmacr}, {0xfe0, 0xffc}}),
        SerialLine(chip, index == 0),
        chip_(chip),
        index_(index),
        idle_timer_(scheduler_, [this] {
          at(ris) |= timeout_interrupt;
          update();
        }) {}

  uint32_t read(uint32_t offset) override {
    if (offset == fr)
      return flag(sending() || !outgoing_.empty(), 3) | flag(incoming_.empty(), 4) |
             flag(outgoing_.size() >= depth(), 5) | flag(incoming_.size() >= depth(), 6) |
             flag(outgoing_.empty(), 7);
    if (offset != dr) return at(offset);
    const uint32_t byte = incoming_.pop();
    if (incoming_.size() < receive_level()) at(ris) &= ~receive_interrupt;
    if (incoming_.empty()) {
      at(ris) &= ~timeout_interrupt;
      idle_timer_.cancel();
    }
    update();
    return byte;
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset == dr) {
      if (outgoing_.size() < depth()) outgoing_.push(value & low_mask(data_bits()));
      if (outgoing_.size() > transmit_level()) at(ris) &= ~transmit_interrupt;
    } else if (offset == icr) {
      at(ris) &= ~value;
    } else {
      store(offset, value);
      // The divisors take effect only with a write to LCR_H.
      if (offset == lcr_h) divisor_ = (64 * at(ibrd)) + at(fbrd);
    }
    update();
  }

 private:
  static constexpr uint32_t dr = 0, fr = 0x18, ibrd = 0x24, fbrd = 0x28, lcr_h = 0x2c, cr = 0x30, ifls = 0x34;
  static constexpr uint32_t imsc = 0x38, ris = 0x3c, mis = 0x40, icr = 0x44, dmacr = 0x48;
  static constexpr uint32_t receive_interrupt = 0x10, transmit_interrupt = 0x20, timeout_interrupt = 0x40,
                            overrun = 0x400;

  bool has_fifos() const { return bit(at(lcr_h), 4); }
  unsigned depth() const { return has_fifos() ? 32 : 1; }
  unsigned data_bits() const { return 5 + bits(at(lcr_h), 6, 5); }
  static unsigned level(unsigned setting) {
    return std::array{4U, 8U, 16U, 24U, 28U, 28U, 28U, 28U}[setting];
  }
  unsigned transmit_level() const { return has_fifos() ? level(bits(at(ifls), 2, 0)) : 0; }
  unsigned receive_level() const { return has_fifos() ? level(bits(at(ifls), 5, 3)) : 1; }
  bool enabled(unsigned direction_bit) const { return bit(at(cr), 0) && bit(at(cr), direction_bit); }
  bool loops_back() const { return bit(at(cr), 7); }
  Rate baud() const { return {.hertz = 4 * chip_.clocks.peri, .divisor = divisor_}; }
  // RX is the pin after TX.
  uint32_t transmit_pins() const { return index_ == 0 ? 0x10011001 : 0x01100110; }

  Time frame_time() const override {
    return baud().duration_of(2 + data_bits() + bits(at(lcr_h), 1, 1) + bits(at(lcr_h), 3, 3));
  }
  bool output_connected() const override {
    return chip_.mux->pins_with(Function::uart, transmit_pins()) != 0;
  }
  bool accepts_input() const override {
    return enabled(9) && !loops_back() && incoming_.size() < depth() &&
           chip_.mux->pins_with(Function::uart, transmit_pins() << 1) != 0;
  }
  void clock_changed() override { listen(); }

  void sent(uint8_t byte) override {
    if (loops_back() && enabled(9)) received(byte);
    update();
  }

  void received(uint8_t byte) override {
    if (incoming_.size() < depth())
      incoming_.push(byte);
    else
      at(ris) |= overrun;
    if (incoming_.size() == receive_level()) at(ris) |= receive_interrupt;
    idle_timer_.fire_in(baud().duration_of(32));
    update();
  }

  void update() {
    if (enabled(8) && !sending() && !outgoing_.empty()) {
      if (divisor_ < 64)
        throw Violation(
            "UART" + std::to_string(index_) +
            " is to send with no baud rate: UARTIBRD takes effect only when UARTLCR_H is written");
      send(outgoing_.pop());
      // The interrupt comes from passing the level, not from being under it.
      if (outgoing_.size() == transmit_level()) at(ris) |= transmit_interrupt;
    }
    at(mis) = at(ris) & at(imsc);
    chip_.set_interrupt(20 + index_, at(mis) != 0);
    chip_.set_dma_request(20 + (2 * index_), bit(at(dmacr), 1) && outgoing_.size() < depth());
    chip_.set_dma_request(21 + (2 * index_), bit(at(dmacr), 0) && !incoming_.empty());
    listen();
  }

  void on_reset() override {
    abandon_sending();
    outgoing_.clear();
    incoming_.clear();
    idle_timer_.cancel();
    divisor_ = 0;
    update();
  }

  Chip& chip_;
  unsigned index_;
  Fifo<32> outgoing_, incoming_;
  uint32_t divisor_ = 0;  // In 64ths.
  Timer idle_timer_;
};

class Pl022 final : public Device {
 public:
  Pl022(Chip& chip, unsigned index)
      : Device(chip, 0x4003c000 + (0x4000 * index), 0x1000, {{cr0, dmacr}, {0xfe0, 0xffc}}),
        chip_(chip),
        index_(index),
        frame_timer_(scheduler_, [this] { finish_frame(); }),
        idle_timer_(scheduler_, [this] {
          if (!incoming_.empty()) at(ris) |= timeout_interrupt;
          update();
        }) {}

  uint32_t read(uint32_t offset) override {
    if (offset == sr)
      return flag(outgoing_.empty(), 0) | flag(!outgoing_.full(), 1) | flag(!incoming_.empty(), 2) |
             flag(incoming_.full(), 3) | flag(frame_timer_.armed() || !outgoing_.empty(), 4);
    if (offset != dr) return at(offset);
    const uint32_t frame = incoming_.pop();
    if (incoming_.empty()) at(ris) &= ~timeout_interrupt;
    update();
    return frame;
  }

  void write(uint32_t offset, uint32_t value) override {
    if (offset == dr)
      outgoing_.push(value);
    else if (offset == icr)
      at(ris) &= ~(value & 3);
    else
      store(offset, value);
    if (bit(at(cr1), 2)) chip_.warn("SPI as a slave is not modelled");
    update();
  }

 private:
  static constexpr uint32_t cr0 = 0, cr1 = 4, dr = 8, sr = 0xc, cpsr = 0x10, imsc = 0x14, ris = 0x18,
                            mis = 0x1c;
  static constexpr uint32_t icr = 0x20, dmacr = 0x24;
  static constexpr uint32_t overrun = 1, timeout_interrupt = 2;

  unsigned frame_bits() const { return bits(at(cr0), 3, 0) + 1; }
  Rate bit_rate() const {
    return {.hertz = chip_.clocks.peri, .divisor = uint64_t{at(cpsr) & 0xfe} * (bits(at(cr0), 15, 8) + 1)};
  }
  // The signals repeat every four pins: RX, CSn, SCK and TX.
  uint32_t pins_of(unsigned signal) const {
    return chip_.mux->pins_with(Function::spi, (index_ == 0 ? 0x00110011U : 0x11001100U) << signal);
  }

  void finish_frame() {
    const bool wired_back = chip_.options.spi_loopback && pins_of(0) != 0 && pins_of(3) != 0;
    const uint32_t idle = (chip_.mux->inputs() & pins_of(0)) != 0 ? ~0U : 0;
    if (!incoming_.push((bit(at(cr1), 0) || wired_back ? shifting_ : idle) & low_mask(frame_bits())))
      at(ris) |= overrun;
    idle_timer_.fire_in(bit_rate().duration_of(32));
    update();
  }

  void update() {
    if (bits(at(cr1), 2, 1) == 1 && !frame_timer_.armed() && !outgoing_.empty()) {
      if (!bit_rate().running())
        throw Violation("SPI" + std::to_string(index_) +
                        " is to send while SSPCPSR, its clock divisor, is under 2");
      shifting_ = outgoing_.pop();
      frame_timer_.fire_in(bit_rate().duration_of(frame_bits()));
    }
    at(ris) = (at(ris) & 3) | flag(incoming_.size() >= 4, 2) | flag(outgoing_.size() <= 4, 3);
    at(mis) = at(ris) & at(imsc);
    chip_.set_interrupt(18 + index_, at(mis) != 0);
    chip_.set_dma_request(16 + (2 * index_), bit(at(dmacr), 1) && !outgoing_.full());
    chip_.set_dma_request(17 + (2 * index_), bit(at(dmacr), 0) && !incoming_.empty());
  }

  void on_reset() override {
    outgoing_.clear();
    incoming_.clear();
    frame_timer_.cancel();
    update();
  }

  Chip& chip_;
  unsigned index_;
  Fifo<8> outgoing_, incoming_;
  uint32_t shifting_ = 0;
  Timer frame_timer_, idle_timer_;
};

}  // namespace

void add_uarts_and_spis(Chip& chip) {
  auto& console = chip.add<Pl011>(chip, 0);
  chip.pin_function_changed = [&console] { console.listen(); };
  chip.attach(Block::uart0, console);
  chip.attach(Block::uart1, chip.add<Pl011>(chip, 1));
  chip.attach(Block::spi0, chip.add<Pl022>(chip, 0));
  chip.attach(Block::spi1, chip.add<Pl022>(chip, 1));
}

}  // namespace vole::sim::rp2040
