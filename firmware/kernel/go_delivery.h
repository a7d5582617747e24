// How a value moves through a Go channel.
//
// A value may be of any size, and handlers and other threads use channels too, so there the move cannot be
// made under the lock in one piece. Instead the channel's bookkeeping leaves a note of the move, which is
// then made in short steps. There is one note at a time: whoever wants a channel first finishes the one that
// it finds, and so does a thread switch. So nobody sees half a move, and nobody waits for a preempted one.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/executor.h"

namespace vole {

struct GoChannel;

// The value shifts one place along: from, cell, to. Each may be null; a null `from` gives zeros.
struct Delivery {
  void* from;
  void* cell;  // in the channel's buffer
  void* to;
  size_t bytes;
  Goroutine* partner;  // to wake afterwards, if any
  bool partner_sends;  // Its slot stands for `from`, and otherwise for `to`.
  bool holds_pointers;
};

// Moves the value at once.
void shift(const void* from, void* cell, void* to, size_t bytes);
// The same, with a waiting goroutine's slot at one end and `own` at the other.
void shift_with(const Goroutine& partner, bool partner_sends, void* cell, void* own, size_t bytes);

// Leaves the note. Needs a ChannelLock.
void post(const Delivery& delivery);
void finish_delivery();
// Takes the kernel's lock with no note left.
uint32_t enter_lock_between_deliveries();

// Guards all of Go's channels. Timers' interrupts touch none, so only the user's code has to be kept out.
class ChannelLock {
 public:
  [[gnu::always_inline]] explicit ChannelLock(const GoChannel& channel)
      : channel_(&channel), state_(user_code_preempts() ? enter_lock_between_deliveries() : 0) {}
  [[gnu::always_inline]] ~ChannelLock() {
    if (!user_code_preempts()) return;
    leave_lock(state_);
    finish_delivery();
    asm volatile("" ::"r"(channel_));  // The note is no root, so this keeps the buffer alive.
  }
  ChannelLock(const ChannelLock&) = delete;
  ChannelLock& operator=(const ChannelLock&) = delete;

 private:
  const GoChannel* channel_;
  uint32_t state_;
};

}  // namespace vole
