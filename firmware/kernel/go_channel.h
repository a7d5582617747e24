// Go's channels. Package runtime makes them, and has the same structs.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernel/go_delivery.h"
#include "kernel/goroutine.h"
#include "kernel/time.h"

namespace vole {

struct GoChannel;

// The timer that feeds a channel. kernel/go_timer.cpp says how. It changes under a ChannelLock.
struct GoTimer {
  int64_t due = 0;  // 0 while stopped
  int64_t period = 0;
  uint32_t setting = 0;                     // counts the calls of Stop and Reset
  Closure<int64_t, void*>* read = nullptr;  // stores the time.Time of so many nanoseconds ago
  GoChannel* channel = nullptr;
};

// The queues hold goroutines that wait for this channel alone, and SelectWaiters. All of it is under a
// ChannelLock.
struct GoChannel {
  RunnableQueue receivers;
  RunnableQueue senders;
  size_t element_bytes;
  size_t count;
  size_t capacity;
  size_t first;  // the index of the oldest value
  bool closed;
  bool holds_pointers;
  char* buffer;
  GoTimer* timer;
};

struct SelectCase {
  GoChannel* channel;
  void* value;
  bool send;
};

// One waiting select statement. It lies in the goroutine's scratch memory, followed by a waiter for each
// case.
struct Selection {
  static constexpr int undecided = -1;
  static constexpr int look_again = -2;

  Timer timer;  // for the earliest channel that a timer feeds
  bool timed = false;
  int chosen = undecided;
  Goroutine* goroutine = nullptr;

  [[nodiscard]] bool open() const {
    return chosen == undecided && !(vole_uses_go_timers && timed && !timer.pending());
  }

  // Returns false if it was no longer open. The timer's interrupt may come at any point.
  [[gnu::always_inline]] bool decide(int choice) {
    if (chosen != undecided) return false;
    if (vole_uses_go_timers && timed) {
      const LockIf lock(!user_code_preempts());
      if (!timer.silence()) return false;
    }
    chosen = choice;
    return true;
  }
};

struct SelectWaiter : Runnable {
  int index;
  Selection* selection;
  void* value;
  Runnable* previous;  // right unless this one is first in its queue
  uint32_t setting;    // of the channel's timer, when this one joined
};

enum class Attempt : uint8_t { closed, done, must_wait };

// These complete a send or receive if that takes no waiting. They need a ChannelLock.
Attempt try_send(GoChannel& channel, void* value);
Attempt try_receive(GoChannel& channel, void* value);

// Lets the channel's timer send, and returns whether it was due.
bool fire_if_due(GoTimer& timer);

}  // namespace vole

extern "C" {
// These three return 0 if the channel is closed. A receiver's value may be null.
uint32_t vole_go_send(vole::GoChannel* channel, void* value);
uint32_t vole_go_receive(vole::GoChannel* channel, void* value);
bool vole_go_close(vole::GoChannel* channel);
int vole_go_load_count(const volatile int* count);
// Returns twice the chosen case's index, plus 1 unless its channel is closed; or -2 for the default.
int vole_go_select(const vole::SelectCase* cases, int count, bool block);
}
