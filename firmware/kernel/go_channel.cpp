// A value goes straight from sender to receiver when one of them waits, even if its frames are off the stack.
#include "kernel/go_channel.h"

#include "heap/barrier.h"

namespace vole {
namespace {

using Word [[gnu::may_alias]] = uint32_t;

[[gnu::noinline]] void clear(const GoChannel& channel, void* to) {
  if (to == nullptr) return;
  __builtin_memset(to, 0, channel.element_bytes);
}

// A null destination stands for a receiver that drops the value.
[[gnu::noinline, clang::no_builtin]] void move(const GoChannel& channel, void* to, const void* from) {
  size_t bytes = channel.element_bytes;
  if (to == nullptr) return;
  // What it overwrites is a temporary or an empty place, so only the value needs the barrier.
  if (barrier_needed() && channel.holds_pointers) shade_under_lock(from, bytes);
  auto* out = static_cast<char*>(to);
  const auto* in = static_cast<const char*>(from);
  if ((reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes) % sizeof(Word) == 0) {
    while (!__builtin_sub_overflow(bytes, sizeof(Word), &bytes)) {
      *reinterpret_cast<Word*>(out + bytes) = *reinterpret_cast<const Word*>(in + bytes);
    }
  } else {
    while (bytes-- != 0) out[bytes] = in[bytes];
  }
}

// Most values that go straight across are one word. A program with select has more to gain from small code.
[[gnu::always_inline]] inline void hand_over(const GoChannel& channel, void* to, const void* from) {
#ifdef __ARM_FEATURE_UNALIGNED
  constexpr uintptr_t misaligned = 0;
#else
  const uintptr_t misaligned =
      (reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from)) % sizeof(Word);
#endif
  if (!vole_uses_select && channel.element_bytes == sizeof(Word) && to != nullptr && misaligned == 0 &&
      !barrier_needed()) {
#ifdef __ARM_FEATURE_UNALIGNED
    __builtin_memcpy(to, from, sizeof(Word));
#else
    *static_cast<Word*>(to) = *static_cast<const Word*>(from);
#endif
  } else {
    move(channel, to, from);
  }
}

void* place(const GoChannel& channel, size_t position) {
  position += channel.first;
  if (position >= channel.capacity) position -= channel.capacity;
  return channel.buffer + position * channel.element_bytes;
}

// Takes the first goroutine that still waits, with its slot set for this channel.
[[gnu::always_inline]] inline Goroutine* claim(RunnableQueue& queue) {
  while (!queue.empty()) {
    Runnable& first = queue.pop();
    if (!vole_uses_select || first.kind == Runnable::Kind::goroutine) return &static_cast<Goroutine&>(first);
    const auto& waiter = static_cast<SelectWaiter&>(first);
    Selection& selection = *waiter.selection;
    if (selection.open()) {
      selection.chosen = waiter.index;
      if (vole_uses_go_timers) selection.timer.cancel();
      selection.goroutine->slot = locate(*selection.goroutine, waiter.value);
      return selection.goroutine;
    }
  }
  return nullptr;
}

[[gnu::always_inline]] inline void finish(Goroutine& goroutine, Attempt outcome) {
  goroutine.outcome = static_cast<uint8_t>(outcome);
  make_ready(goroutine);
}

[[gnu::noinline]] void put(GoChannel& channel, const void* value) {
  move(channel, place(channel, channel.count), value);
  ++channel.count;
}

[[gnu::noinline]] void take(GoChannel& channel, void* value) {
  void* oldest = channel.buffer + channel.first * channel.element_bytes;
  move(channel, value, oldest);
  if (channel.holds_pointers) clear(channel, oldest);
  --channel.count;
  if (++channel.first == channel.capacity) channel.first = 0;
}

[[gnu::always_inline]] inline Attempt send_now(GoChannel& channel, void* value) {
  // Receivers are still queued on a closed channel only while another thread closes it.
  if (Goroutine* receiver = user_code_preempts() && channel.closed ? nullptr : claim(channel.receivers)) {
    hand_over(channel, slot_of(*receiver), value);
    finish(*receiver, Attempt::done);
    return Attempt::done;
  }
  if (channel.closed) return Attempt::closed;
  if (channel.count == channel.capacity) return Attempt::must_wait;
  put(channel, value);
  return Attempt::done;
}

[[gnu::always_inline]] inline Attempt receive_now(GoChannel& channel, void* value) {
  // While another thread closes the channel, senders may still be queued. They are to panic.
  Goroutine* sender = user_code_preempts() && channel.closed ? nullptr : claim(channel.senders);
  if (sender != nullptr) {
    const void* offered = slot_of(*sender);
    if (channel.count == 0) {
      hand_over(channel, value, offered);
    } else {
      take(channel, value);
      put(channel, offered);
    }
    finish(*sender, Attempt::done);
  } else if (channel.count != 0) {
    take(channel, value);
  } else if (channel.closed) {
    clear(channel, value);
    return Attempt::closed;
  } else {
    return Attempt::must_wait;
  }
  return Attempt::done;
}

// Ends in a tail call, so that a waiting goroutine has no frame of the kernel's to save.
template <bool Send>
[[gnu::always_inline]] inline uint32_t transfer(GoChannel* channel, void* value) {
  if (channel == nullptr) vole_go_wait_forever();
  for (;;) {
    {
      const LockIf lock(kernel_is_preempted());
      // Where select is linked too, one copy of the code serves both.
      const Attempt attempt = vole_uses_select
                                  ? (Send ? try_send(*channel, value) : try_receive(*channel, value))
                                  : (Send ? send_now(*channel, value) : receive_now(*channel, value));
      if (attempt != Attempt::must_wait) return static_cast<uint32_t>(attempt);
      begin_go_wait();
      Goroutine& goroutine = this_goroutine();
      if (!has_turn_due(goroutine)) {
        goroutine.slot = value;
        (Send ? channel->senders : channel->receivers).push(goroutine);
        break;
      }
    }
    suspend();
  }
  return suspend();
}

[[gnu::noinline]] uint32_t receive_from_timer(GoChannel* channel, void* value) {
  const SelectCase only{channel, value, false};
  return vole_go_select(&only, 1, true);
}

}  // namespace

Attempt try_send(GoChannel& channel, void* value) { return send_now(channel, value); }
Attempt try_receive(GoChannel& channel, void* value) { return receive_now(channel, value); }

bool recall_receiver(GoChannel& channel) {
  if (channel.receivers.empty()) return false;
  Selection& selection = *static_cast<SelectWaiter&>(channel.receivers.pop()).selection;
  if (selection.open()) {
    selection.chosen = Selection::look_again;
    selection.timer.cancel();
    make_ready(*selection.goroutine);
  }
  return true;
}

}  // namespace vole

[[gnu::noinline]] uint32_t vole_go_send(vole::GoChannel* channel, void* value) {
  return vole::transfer<true>(channel, value);
}

[[gnu::noinline]] uint32_t vole_go_receive(vole::GoChannel* channel, void* value) {
  if (vole_uses_go_timers && channel != nullptr && channel->timer != nullptr) {
    return vole::receive_from_timer(channel, value);
  }
  return vole::transfer<false>(channel, value);
}

bool vole_go_close(vole::GoChannel* channel) {
  {
    const vole::LockIf lock(vole::user_code_preempts());
    if (channel->closed) return false;
    channel->closed = true;
  }
  for (;;) {
    const vole::LockIf lock(vole::kernel_is_preempted());
    const bool receives = !channel->receivers.empty();
    if (!receives && channel->senders.empty()) return true;
    vole::Goroutine* waiting = vole::claim(receives ? channel->receivers : channel->senders);
    if (waiting == nullptr) continue;
    if (receives) vole::clear(*channel, vole::slot_of(*waiting));
    vole::finish(*waiting, vole::Attempt::closed);
  }
}

int vole_go_load_count(const volatile int* count) { return *count; }
