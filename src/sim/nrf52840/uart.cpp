// UARTE, and the UART without EasyDMA that shares the first one's registers.

#include "sim/board/fifo.h"
#include "sim/board/serial_line.h"
#include "sim/nrf52840/chip.h"

namespace vole::sim::nrf52840 {
namespace {

constexpr uint32_t start_rx = 0, stop_rx = 4, start_tx = 8, stop_tx = 0xc, flush_rx = 0x2c;
constexpr uint32_t rx_ready = 0x108, end_rx = 0x110, tx_ready = 0x11c, end_tx = 0x120, rx_timeout = 0x144;
constexpr uint32_t rx_started = 0x14c, tx_started = 0x150, tx_stopped = 0x158;
constexpr uint32_t error_source = 0x480, psel_txd = 0x50c, psel_rxd = 0x514, rxd = 0x518, txd = 0x51c,
                   baud_rate = 0x524;
constexpr uint32_t rx_buffer = 0x534, tx_buffer = 0x544, max_count = 4, amount = 8, config = 0x56c;

class Uarte final : public Peripheral, public SerialLine {
 public:
  Uarte(Chip& chip, unsigned id, unsigned index)
      : Peripheral(chip, id,
                   {{start_rx, stop_tx},
                    {flush_rx, flush_rx},
                    {error_source, error_source},
                    {enable, baud_rate},
                    {rx_buffer, tx_buffer + amount},
                    {config, config}}),
        SerialLine(chip, index == 0),
        name_("UARTE" + std::to_string(index)),
        timeout_(scheduler_, [this] { signal(rx_timeout); }) {}

 private:
  struct Transfer {
    std::span<uint8_t> bytes;
    size_t done = 0;
    bool active = false;
  };

  bool uses_dma() const { return at(enable) == 8; }
  bool enabled() const { return uses_dma() || at(enable) == 4; }

  Time frame_time() const override {
    const Rate baud{.hertz = peripheral_hertz * (at(baud_rate) >> 12), .divisor = 1U << 20};
    return baud.duration_of(10 + bits(at(config), 1, 1) + bits(at(config), 4, 4));
  }
  bool output_connected() const override { return Chip::selected_pin(at(psel_txd)).has_value(); }
  bool accepts_input() const override {
    return receiving_ && !fifo_.full() && Chip::selected_pin(at(psel_rxd));
  }

  void run_task(uint32_t task) override {
    if (!enabled()) {
      if (task == start_rx || task == start_tx)
        throw Violation(name_ + " is started while its ENABLE register has it off");
      return;
    }
    switch (task) {
      case start_rx: start_receiving(); break;
      case stop_rx: stop_receiving(); break;
      case start_tx: start_sending(); break;
      case stop_tx:
        sender_on_ = false;
        if (!sending()) continue_sending();
        break;
      default:
        incoming_ = begin(rx_buffer, ".RXD.PTR");
        drain_fifo();
        if (incoming_.active) finish(incoming_, rx_buffer, end_rx);
        break;
    }
  }

  uint32_t read_setting(uint32_t offset) override {
    if (offset != rxd) return at(offset);
    const uint32_t byte = fifo_.pop();
    if (!fifo_.empty()) signal(rx_ready);
    listen();
    return byte;
  }

  void write_setting(uint32_t offset, uint32_t value) override {
    store(offset, value);
    if (offset == txd && sender_on_ && !uses_dma() && !sending()) send(value);
    if (offset == enable && !enabled()) reset_state();
  }

  // The pointer and the count are latched here, so firmware may set up the next transfer at once.
  Transfer begin(uint32_t buffer, const char* name) {
    return {.bytes = chip_.dma_buffer(name_ + name, at(buffer), at(buffer + max_count)), .active = true};
  }
  void finish(Transfer& transfer, uint32_t buffer, uint32_t event) {
    transfer.active = false;
    at(buffer + amount) = transfer.done;
    signal(event);
  }

  void start_sending() {
    sender_on_ = true;
    if (!uses_dma()) return;
    if (outgoing_.active)
      throw Violation(name_ + ".TASKS_STARTTX is triggered before the last transfer's ENDTX");
    outgoing_ = begin(tx_buffer, ".TXD.PTR");
    signal(tx_started);
    if (!sending()) continue_sending();
  }

  void continue_sending() {
    if (sender_on_ && outgoing_.done < outgoing_.bytes.size() && outgoing_.active) {
      send(outgoing_.bytes[outgoing_.done++]);
      return;
    }
    if (outgoing_.active) finish(outgoing_, tx_buffer, end_tx);
    if (!sender_on_ && uses_dma()) signal(tx_stopped);
  }

  void sent(uint8_t /*byte*/) override {
    signal(tx_ready);
    continue_sending();
  }

  void start_receiving() {
    receiving_ = true;
    timeout_.cancel();
    if (uses_dma()) {
      incoming_ = begin(rx_buffer, ".RXD.PTR");
      signal(rx_started);
      drain_fifo();
    }
    listen();
  }

  void stop_receiving() {
    if (incoming_.active) finish(incoming_, rx_buffer, end_rx);
    if (std::exchange(receiving_, false)) timeout_.fire_in(frame_time());
  }

  void received(uint8_t byte) override {
    fifo_.push(byte);
    if (uses_dma() || fifo_.size() == 1) signal(rx_ready);
    drain_fifo();
  }

  void drain_fifo() {
    while (incoming_.active && !fifo_.empty() && incoming_.done < incoming_.bytes.size()) {
      incoming_.bytes[incoming_.done++] = fifo_.pop();
      if (incoming_.done < incoming_.bytes.size()) continue;
      finish(incoming_, rx_buffer, end_rx);
      if (has_shortcut(5)) start_receiving();
      if (has_shortcut(6)) stop_receiving();
    }
  }

  void reset_state() override {
    abandon_sending();
    timeout_.cancel();
    fifo_.clear();
    incoming_ = outgoing_ = {};
    receiving_ = sender_on_ = false;
  }

  std::string name_;
  Transfer incoming_, outgoing_;
  Fifo<4> fifo_;
  bool receiving_ = false;
  bool sender_on_ = false;
  Timer timeout_;
};

}  // namespace

void add_uarts(Chip& chip) {
  chip.add<Uarte>(chip, 2, 0);
  chip.add<Uarte>(chip, 40, 1);
}

}  // namespace vole::sim::nrf52840
