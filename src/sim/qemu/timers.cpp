#include "sim/qemu/timers.h"

namespace vole::sim {
namespace {

class BoardTimer : public Device {
 protected:
  BoardTimer(Machine& board, uint32_t base, Offsets modelled, unsigned interrupt)
      : Device(board, base, 0x1000, modelled), interrupt_(interrupt) {}

  virtual void expire() = 0;
  void set_line(bool high) { machine_.cores().front()->set_interrupt_line(interrupt_, high); }

  Timer timer_{scheduler_, [this] { expire(); }};

 private:
  void on_reset() override {
    timer_.cancel();
    set_line(false);
  }

  unsigned interrupt_;
};

// Timer 0A, 32 bits wide.
class StellarisTimer final : public BoardTimer {
 public:
  explicit StellarisTimer(Machine& board)
      : BoardTimer(board, 0x40030000, {{mode, mode}, {control, control}, {enabled, interval}}, 19) {}

  uint32_t read(uint32_t offset) override {
    return offset == pending ? at(raised) & at(enabled) : at(offset);
  }
  void write(uint32_t offset, uint32_t value) override {
    const bool switches = offset == control && bit(value ^ at(control), 0);
    offset == clear ? store(raised, at(raised) & ~value) : store(offset, value);
    if (switches) restart();
    set_line(read(pending) != 0);
  }

 private:
  static constexpr uint32_t mode = 4, control = 0xc, enabled = 0x18, raised = 0x1c, pending = 0x20,
                            clear = 0x24, interval = 0x28;

  void restart() {
    timer_.fire_in(bit(at(control), 0) ? 80 * nanosecond * std::max(at(interval), 1U) : never);
  }
  void expire() override {
    constexpr uint32_t one_shot = 1;
    at(raised) |= 1;
    if (bits(at(mode), 1, 0) == one_shot) at(control) &= ~1U;
    restart();
    set_line(read(pending) != 0);
  }
};

// TIMER0, with its first comparator.
class Nrf51Timer final : public BoardTimer {
 public:
  explicit Nrf51Timer(Machine& board)
      : BoardTimer(board, 0x40008000,
                   {{start, stop},
                    {clear, clear},
                    {compared, compared},
                    {enable, disable},
                    {width, width},
                    {prescaler, prescaler},
                    {compare, compare}},
                   8) {}

  void write(uint32_t offset, uint32_t value) override {
    if (offset == enable || offset == disable) {
      at(enable) = at(disable) = offset == enable ? at(enable) | value : at(enable) & ~value;
    } else if (offset > clear) {
      store(offset, value);
    } else if (value == 1 && offset == clear) {
      counter_.set_count(0);
    } else if (value == 1) {
      counter_.set_rate(
          {.hertz = offset == start ? 16'000'000U : 0, .divisor = 1U << bits(at(prescaler), 3, 0)});
    }
    update();
  }

 private:
  static constexpr uint32_t start = 0, stop = 4, clear = 0xc, compared = 0x140, enable = 0x304,
                            disable = 0x308, width = 0x508, prescaler = 0x510, compare = 0x540;

  void update() {
    static constexpr std::array widths{16U, 8U, 24U, 32U};
    const uint64_t next = counter_.count() + 1;
    timer_.fire_at(counter_.time_of(next + ((at(compare) - next) & low_mask(widths[at(width) % 4]))));
    set_line(at(compared) != 0 && bit(at(enable), 16));
  }
  void expire() override {
    at(compared) = 1;
    update();
  }

  TickCounter counter_{scheduler_};
};

// The MPS2's timer 1, which counts down.
class CmsdkTimer final : public BoardTimer {
 public:
  explicit CmsdkTimer(Machine& board) : BoardTimer(board, 0x40001000, {{control, raised}}, 9) {}

  uint32_t read(uint32_t offset) override {
    return offset == left && timer_.armed() ? (due_ - now()) / tick : at(offset);
  }
  void write(uint32_t offset, uint32_t value) override {
    at(left) = read(left);
    store(offset, offset == raised ? at(raised) & ~value : value);
    if (offset == reload) at(left) = value;
    if (offset != raised) restart();
    set_line(at(raised) != 0 && bit(at(control), 3));
  }

 private:
  static constexpr uint32_t control = 0, left = 4, reload = 8, raised = 0xc;
  static constexpr Time tick = 40 * nanosecond;

  void restart() {
    due_ = bit(at(control), 0) && at(left) != 0 ? now() + (at(left) * tick) : never;
    timer_.fire_at(due_);
  }
  void expire() override {
    at(left) = at(reload);
    at(raised) |= flag(bit(at(control), 3), 0);
    restart();
    set_line(at(raised) != 0);
  }

  Time due_ = never;
};

}  // namespace

void add_stellaris_timer(Machine& board) { board.add<StellarisTimer>(board); }
void add_nrf51_timer(Machine& board) { board.add<Nrf51Timer>(board); }
void add_cmsdk_timer(Machine& board) { board.add<CmsdkTimer>(board); }

}  // namespace vole::sim
