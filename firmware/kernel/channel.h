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

 public:
  class Send : public BasicOperation {
   public:
    Send(Channel& channel, T value) : channel_(&channel), value_(std::move(value)) {}

    [[gnu::always_inline]] bool poll(Waker waker) {
      Channel& channel = *channel_;
      const Lock lock;
      if (channel.count_ == Capacity) {
        channel.senders_.add(waiter_, waker);
        return false;
      }
      if (waiter_.listed()) channel.senders_.remove(waiter_);
      channel.put(std::move(value_));
      return true;
    }

    void cancel() { abandon(channel_->senders_, waiter_); }

   private:
    Channel* channel_;
    Waiter waiter_;
    T value_;
  };

  class Receive : public BasicOperation {
   public:
    explicit Receive(Channel& channel) : channel_(&channel) {}

    [[gnu::always_inline]] bool poll(Waker waker) {
      Channel& channel = *channel_;
      const Lock lock;
      if (channel.count_ == 0) {
        channel.receivers_.add(waiter_, waker);
        return false;
      }
      if (waiter_.listed()) channel.receivers_.remove(waiter_);
      value_ = channel.take();
      return true;
    }

    T result() { return std::move(value_); }
    void cancel() { abandon(channel_->receivers_, waiter_); }

   private:
    Channel* channel_;
    Waiter waiter_;
    T value_;
  };

  Send send(T value) { return Send(*this, std::move(value)); }
  Receive receive() { return Receive(*this); }

  // These two never wait, so interrupt handlers may use them.
  bool try_send(T value) {
    const Lock lock;
    if (count_ == Capacity) return false;
    put(std::move(value));
    return true;
  }

  std::optional<T> try_receive() {
    const Lock lock;
    if (count_ == 0) return std::nullopt;
    return take();
  }

  [[nodiscard]] size_t size() const { return count_; }

 private:
  [[gnu::always_inline]] static size_t wrap(size_t index) {
    if constexpr (Capacity == 1) return 0;
    return index < Capacity ? index : index - Capacity;
  }

  [[gnu::always_inline]] void put(T&& value) {
    values_[wrap(first_ + count_)] = std::move(value);
    ++count_;
    receivers_.wake_one();
  }

  [[gnu::always_inline]] T take() {
    T value = std::move(values_[wrap(first_)]);
    if constexpr (Capacity > 1) first_ = wrap(first_ + 1);
    --count_;
    senders_.wake_one();
    return value;
  }

  // A waiter that was woken and does not take its turn passes it on.
  static void abandon(WaitList& list, Waiter& waiter) {
    const Lock lock;
    if (waiter.listed()) {
      list.remove(waiter);
    } else if (waiter.task != nullptr) {
      list.wake_one();
    }
  }

  WaitList senders_;
  WaitList receivers_;
  size_t first_ = 0;
  size_t count_ = 0;
  T values_[Capacity] = {};
};

}  // namespace vole
