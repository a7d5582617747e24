// A value goes straight from sender to receiver when one of them waits, even if its frames are off the stack.
#include "kernel/go_channel.h"

namespace vole {
namespace {

using Word [[gnu::may_alias]] = uint32_t;

// Most values that go straight across are one word. A program with select has more to gain from small code.
// Only an aligned word is sure to be in one piece.
[[gnu::always_inline]] inline bool hand_over_word(size_t bytes, void* to, const void* from) {
  if (vole_uses_select || bytes != sizeof(Word) || to == nullptr) return false;
  if ((reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from)) % sizeof(Word) != 0) return false;
  *static_cast<Word*>(to) = *static_cast<const Word*>(from);
  return true;
}

// Moves a value between the caller's place and a cell, with nobody to wake.
[[gnu::always_inline]] inline void deliver(const GoChannel& channel, void* from, void* cell, void* to) {
  if (user_code_preempts()) {
    post({from, cell, to, channel.element_bytes, nullptr, false, channel.holds_pointers});
  } else {
    shift(from, cell, to, channel.element_bytes);
  }
}

// Moves a value from or to a waiting goroutine, whose wait then ends. `own` is the place at the other end.
template <bool PartnerSends>
[[gnu::always_inline]] inline void deliver_with(const GoChannel& channel, Goroutine& partner, void* cell,
                                                void* own, Attempt outcome) {
  partner.outcome = static_cast<uint8_t>(outcome);
  if (user_code_preempts()) {
    post({own, cell, own, channel.element_bytes, &partner, PartnerSends, channel.holds_pointers});
    return;
  }
  void* from = PartnerSends ? partner.slot : own;
  void* to = PartnerSends ? own : partner.slot;
  if (outcome == Attempt::closed || cell != nullptr || !hand_over_word(channel.element_bytes, to, from))
    shift_with(partner, PartnerSends, cell, own, channel.element_bytes);
  const LockIf lock(vole_uses_wakers);
  make_ready(partner);
}

// Takes the first goroutine that still waits, with its slot set for this channel.
[[gnu::always_inline]] inline Goroutine* claim(RunnableQueue& queue) {
  while (!queue.empty()) {
    Runnable& first = queue.pop();
    if (!vole_uses_select || first.kind == Runnable::Kind::goroutine) return &static_cast<Goroutine&>(first);
    const auto& waiter = static_cast<SelectWaiter&>(first);
    Selection& selection = *waiter.selection;
    if (selection.decide(waiter.index)) {
      selection.goroutine->slot = locate(*selection.goroutine, waiter.value);
      return selection.goroutine;
    }
  }
  return nullptr;
}

// An empty buffer is a closed channel's, and gives zeros.
Attempt receive_from_buffer(GoChannel& channel, void* value, Goroutine* sender) {
  if (channel.count == 0) {
    deliver(channel, nullptr, nullptr, value);
    return Attempt::closed;
  }
  void* oldest = channel.buffer + channel.first * channel.element_bytes;
  if (++channel.first == channel.capacity) channel.first = 0;
  if (sender != nullptr) {
    // A sender waits only for a full buffer, so its value takes the cell that comes free.
    __builtin_assume(oldest != nullptr);
    deliver_with<true>(channel, *sender, oldest, value, Attempt::done);
  } else {
    --channel.count;
    deliver(channel, nullptr, oldest, value);
  }
  return Attempt::done;
}

[[gnu::always_inline]] inline Attempt send_now(GoChannel& channel, void* value) {
  // Receivers are still queued on a closed channel only while another thread closes it.
  if (Goroutine* receiver = user_code_preempts() && channel.closed ? nullptr : claim(channel.receivers)) {
    deliver_with<false>(channel, *receiver, nullptr, value, Attempt::done);
    return Attempt::done;
  }
  if (channel.closed) return Attempt::closed;
  if (channel.count == channel.capacity) return Attempt::must_wait;
  size_t position = channel.first + channel.count++;
  if (position >= channel.capacity) position -= channel.capacity;
  deliver(channel, value, channel.buffer + position * channel.element_bytes, nullptr);
  return Attempt::done;
}

[[gnu::always_inline]] inline Attempt receive_now(GoChannel& channel, void* value) {
  // While another thread closes the channel, senders may still be queued. They are to panic.
  Goroutine* sender = user_code_preempts() && channel.closed ? nullptr : claim(channel.senders);
  if (channel.count == 0) {
    if (sender != nullptr) {
      deliver_with<true>(channel, *sender, nullptr, value, Attempt::done);
      return Attempt::done;
    }
    if (!channel.closed) return Attempt::must_wait;
  }
  return receive_from_buffer(channel, value, sender);
}

// Ends in a tail call, so that a waiting goroutine has no frame of the kernel's to save.
template <bool Send>
[[gnu::always_inline]] inline uint32_t transfer(GoChannel* channel, void* value) {
  if (channel == nullptr) vole_go_wait_forever();
  for (;;) {
    {
      const ChannelLock lock(*channel);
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
    await_turn();
  }
  return await_turn();
}

[[gnu::noinline]] uint32_t receive_from_timer(GoChannel* channel, void* value) {
  const SelectCase only{channel, value, false};
  return vole_go_select(&only, 1, true);
}

}  // namespace

Attempt try_send(GoChannel& channel, void* value) { return send_now(channel, value); }
Attempt try_receive(GoChannel& channel, void* value) { return receive_now(channel, value); }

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
    const vole::ChannelLock lock(*channel);
    const bool receives = !channel->receivers.empty();
    if (!receives && channel->senders.empty()) return true;
    vole::Goroutine* waiting = vole::claim(receives ? channel->receivers : channel->senders);
    if (waiting == nullptr) continue;
    // A receiver gets zeros, and a sender's value stays as it is.
    if (!receives) waiting->slot = nullptr;
    vole::deliver_with<false>(*channel, *waiting, nullptr, nullptr, vole::Attempt::closed);
  }
}

int vole_go_load_count(const volatile int* count) { return *count; }
