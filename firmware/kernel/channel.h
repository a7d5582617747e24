#pragma once

#include <stddef.h>

#include <optional>
#include <utility>

#include "kernel/operation.h"

namespace vole {

// A queue of at most `Capacity` values between any number of tasks and threads. Values move under the lock,
// so keep them small. An abandoned wait sends or takes nothing.
template <typename T, size_t Capacity>
class Channel {
  static_assert(Capacity > 0, "a channel needs room for one value");

  // A waiter that is committed has its value moved by its partner, and is woken only to go on.
  struct Party : Waiter {
    T value;
    bool committed = false;
  };

  template <bool Sends>
  class Transfer : public BasicOperation {
   public:
    [[gnu::always_inline]] explicit Transfer(Channel& channel) : channel_(&channel) {}
    [[gnu::always_inline]] Transfer(Channel& channel, T value) : channel_(&channel) {
      party_.value = std::move(value);
    }

    bool poll(Waker waker) { return ended_or_in_line(try_again(waker)); }
    [[gnu::always_inline]] bool commit(Waker waker) { return ended_or_in_line(try_once(waker)); }

    [[gnu::always_inline]] auto result() {
      if constexpr (!Sends) return std::move(party_.value);
    }

    // A waiter that was woken and does not take its turn passes it on.
    void cancel() {
      const Lock lock;
      if (party_.listed()) {
        channel_->waiters_[Sends].remove(party_);
      } else if (party_.task != nullptr && channel_->allows(Sends)) {
        channel_->serve(Sends);
      }
    }

    bool withdraw() {
      cancel();
      party_.task = nullptr;
      return true;
    }

   private:
    [[gnu::always_inline]] bool ended_or_in_line(bool ended) {
      if (!ended) channel_->waiters_[Sends].promote(party_);
      return ended;
    }

    bool try_again(Waker waker) {
      const Lock lock;
      if (channel_->allows(Sends)) channel_->waiters_[Sends].remove(party_);
      return channel_->attempt(Sends, party_, waker);
    }

    // The two cases of a steady exchange are written out: a receiver is already waiting, or must.
    [[gnu::always_inline]] bool try_once(Waker waker) {
      Channel& channel = *channel_;
      party_.committed = true;
      const Lock lock;
      if (channel.count_ == 0) {
        auto* receiver = static_cast<Party*>(channel.waiters_[false].first());
        if (!Sends) {
          channel.waiters_[false].add_new(party_, waker);
          return false;
        }
        if (receiver != nullptr && receiver->committed) {
          receiver->value = std::move(party_.value);
          channel.waiters_[false].wake_first();
          return true;
        }
      }
      return channel.attempt(Sends, party_, waker);
    }

    Channel* channel_;
    Party party_;
  };

 public:
  using Send = Transfer<true>;
  using Receive = Transfer<false>;

  [[gnu::always_inline]] Send send(T value) { return Send(*this, std::move(value)); }
  [[gnu::always_inline]] Receive receive() { return Receive(*this); }

  // These two never wait, so interrupt handlers may use them.
  bool try_send(T value) {
    const Lock lock;
    return move_now(true, value);
  }

  std::optional<T> try_receive() {
    T value{};
    const Lock lock;
    if (!move_now(false, value)) return std::nullopt;
    return value;
  }

  [[nodiscard]] size_t size() const { return count_; }

 private:
  [[nodiscard, gnu::always_inline]] bool allows(bool sends) const { return count_ != (sends ? Capacity : 0); }

  [[gnu::always_inline]] static size_t wrap(size_t index) {
    if constexpr (Capacity == 1) return 0;
    return index < Capacity ? index : index - Capacity;
  }

  [[gnu::always_inline]] void move(bool sends, T& value) {
    if (sends) {
      values_[wrap(first_ + count_)] = std::move(value);
      ++count_;
    } else {
      value = std::move(values_[wrap(first_)]);
      if constexpr (Capacity > 1) first_ = wrap(first_ + 1);
      --count_;
    }
  }

  // Gives the first waiter on one side its turn, which may in turn let the other side go on.
  [[gnu::noinline]] void serve(bool senders) {
    for (; !waiters_[senders].empty(); senders = !senders) {
      auto& party = static_cast<Party&>(*waiters_[senders].first());
      const bool committed = party.committed;
      if (committed) move(senders, party.value);
      waiters_[senders].wake_first();
      if (!committed) return;
    }
  }

  [[gnu::always_inline]] bool move_now(bool sends, T& value) {
    if (!allows(sends)) return false;
    move(sends, value);
    serve(!sends);
    return true;
  }

  [[gnu::noinline]] bool attempt(bool sends, Party& party, Waker waker) {
    if (move_now(sends, party.value)) return true;
    waiters_[sends].add(party, waker);
    return false;
  }

  WaitList waiters_[2];  // receivers, then senders
  size_t first_ = 0;
  size_t count_ = 0;
  T values_[Capacity] = {};
};

}  // namespace vole
