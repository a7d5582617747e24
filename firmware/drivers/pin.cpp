// Chips report only edges. A wait for a level first watches for the edge that leads to it and then reads the
// pin, so a change at any moment is seen by one or the other.
#include "drivers/pin.h"

extern "C" {
inline bool vole_uses_pin_waits = false;
inline bool vole_uses_pin_handlers = false;
}

namespace vole {
namespace {

struct Handler {
  PinHandler call;
  void* context;
};

PinWait* waits[chip::pin_count];
Handler handlers[chip::pin_count];
Edge handled[chip::pin_count];
Edge watched[chip::pin_count];

}  // namespace

// All of this needs the lock.
struct PinWatch {
  // Ends the waits for edges that have come, drops all that have ended, and watches for what the rest need.
  static void update(uint8_t pin, Edge come) {
    Edge wanted = vole_uses_pin_handlers ? handled[pin] : Edge::none;
    for (PinWait** link = &waits[pin]; vole_uses_pin_waits && *link != nullptr;) {
      PinWait& wait = **link;
      if (overlap(wait.edge_, come)) {
        wait.edge_ = Edge::none;
        wake_locked(*wait.task_);
      }
      if (wait.edge_ == Edge::none) {
        *link = wait.next_;
      } else {
        wanted = wanted | wait.edge_;
        link = &wait.next_;
      }
    }
    if (wanted == watched[pin]) return;
    chip::watch_pin(pin, watched[pin], wanted);
    watched[pin] = wanted;
  }
};

bool PinWait::poll(Waker waker) {
  vole_uses_pin_waits = true;
  if (pin_ >= chip::pin_count) return or_level_ && edge_ == Edge::falling;
  if (task_ == nullptr) {
    const Lock lock;
    task_ = &waker.task();
    next_ = waits[pin_];
    waits[pin_] = this;
    PinWatch::update(pin_, Edge::none);
  }
  if (or_level_ && chip::get_pin(pin_) == (edge_ == Edge::rising)) cancel();
  const Lock lock;
  return edge_ == Edge::none;
}

void PinWait::cancel() {
  if (task_ == nullptr) return;
  const Lock lock;
  edge_ = Edge::none;
  PinWatch::update(pin_, Edge::none);
}

Error Pin::set_interrupt(Edge edge, PinHandler handler, void* context) const {
  if (!exists()) return Error::invalid_pin;
  vole_uses_pin_handlers = true;
  vole_expect_interrupts();
  const Lock lock;
  handlers[number] = {handler, context};
  handled[number] = handler == nullptr ? Edge::none : edge;
  PinWatch::update(number, Edge::none);
  return Error::none;
}

void on_pin_edge(uint8_t pin, Edge edges) {
  Handler handler{};
  {
    const Lock lock;
    if (vole_uses_pin_handlers && overlap(handled[pin], edges)) handler = handlers[pin];
    if (vole_uses_pin_waits) PinWatch::update(pin, edges);
  }
  if (handler.call != nullptr) handler.call(pin, handler.context);
}

}  // namespace vole
