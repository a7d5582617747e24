#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include "kernel/operation.h"
#include "kernel/time.h"

namespace vole {

// Cancels an operation that has not ended by a deadline. The result is the operation's as an optional, empty
// after a timeout; or, where the operation has none, whether it ended in time.
template <Operation Op>
class Timeout {
 public:
  Timeout(Op operation, Duration deadline) : operation_(std::move(operation)), sleep_(deadline) {}

  void start() { operation_.start(); }

  bool poll(Waker waker) {
    in_time_ = operation_.poll(waker);
    if (in_time_) {
      sleep_.cancel();
      return true;
    }
    if (!sleep_.poll(waker)) return false;
    operation_.cancel();
    return true;
  }

  void cancel() {
    operation_.cancel();
    sleep_.cancel();
  }

  bool withdraw() { return vole::withdraw(operation_); }

  auto result() {
    using Value = decltype(operation_.result());
    if constexpr (std::is_void_v<Value>) {
      if (in_time_) operation_.result();
      return in_time_;
    } else {
      return in_time_ ? std::optional<Value>(operation_.result()) : std::nullopt;
    }
  }

 private:
  Op operation_;
  Sleep sleep_;
  bool in_time_ = false;
};

template <Operation Op>
Timeout<Op> with_deadline(Op operation, Duration deadline) {
  return {std::move(operation), deadline};
}

template <Operation Op>
Timeout<Op> with_timeout(Op operation, Duration limit) {
  return {std::move(operation), deadline_after(limit)};
}

}  // namespace vole
