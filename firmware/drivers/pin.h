#pragma once

#include "chip.h"
#include "drivers/types.h"
#include "kernel/operation.h"

namespace vole {

enum class PinMode : uint8_t { output, input, input_pull_down, input_pull_up, analog };
enum class Edge : uint8_t { none, falling, rising, any };

constexpr Edge operator|(Edge a, Edge b) { return Edge(static_cast<uint8_t>(a) | static_cast<uint8_t>(b)); }
constexpr bool overlap(Edge a, Edge b) { return (static_cast<uint8_t>(a) & static_cast<uint8_t>(b)) != 0; }

// Runs in an interrupt handler, so it must not wait.
using PinHandler = void (*)(uint8_t pin, void* context);

// Each chip provides these. `pin` is below pin_count.
namespace chip {

void configure_pin(uint8_t pin, PinMode mode);
void set_pin(uint8_t pin, bool high);
bool get_pin(uint8_t pin);
// From now on, has the interrupt call on_pin_edge for these edges at least. Called under the lock, with the
// edges that the call before asked for.
void watch_pin(uint8_t pin, Edge before, Edge edges);

}  // namespace chip

// For the chip's handler, without the lock.
void on_pin_edge(uint8_t pin, Edge edges);

// The operation that ends at an edge or a level. Any number may wait for one pin.
class PinWait : public BasicOperation {
 public:
  PinWait(uint8_t pin, Edge edge, bool or_level) : pin_(pin), edge_(edge), or_level_(or_level) {}

  bool poll(Waker waker);
  void cancel();
  static bool withdraw() { return true; }

 private:
  friend struct PinWatch;

  PinWait* next_ = nullptr;
  Runnable* task_ = nullptr;  // null until it is listed
  uint8_t pin_;
  Edge edge_;      // none once it has come
  bool or_level_;  // the level that the edge leads to will do
};

// A pin that the chip lacks, such as no_pin, reads low and ignores the rest.
struct Pin {
  uint8_t number = 0xFF;

  friend constexpr bool operator==(Pin a, Pin b) = default;
  [[nodiscard]] constexpr bool exists() const { return number < chip::pin_count; }

  // Any context.
  void configure(PinMode mode) const {
    if (exists()) chip::configure_pin(number, mode);
  }
  [[gnu::always_inline]] void set(bool level) const {
    if (exists()) chip::set_pin(number, level);
  }
  [[gnu::always_inline]] void high() const { set(true); }
  [[gnu::always_inline]] void low() const { set(false); }
  [[nodiscard, gnu::always_inline]] bool get() const { return exists() && chip::get_pin(number); }

  // These two end at once if the pin is at that level, and also after a pulse that is over by then.
  [[nodiscard]] PinWait wait_for_low() const { return {number, Edge::falling, true}; }
  [[nodiscard]] PinWait wait_for_high() const { return {number, Edge::rising, true}; }
  [[nodiscard]] PinWait wait_for_edge(Edge edge) const { return {number, edge, false}; }

  // Calls `handler` at each such edge, in place of any earlier one. A null handler ends that.
  Error set_interrupt(Edge edge, PinHandler handler, void* context = nullptr) const;
};

inline constexpr Pin no_pin;

}  // namespace vole
