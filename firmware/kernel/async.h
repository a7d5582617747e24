#pragma once

#include <coroutine>
#include <optional>
#include <utility>

#include "kernel/task.h"

namespace vole {
namespace detail {

template <typename T>
class Returned {
 public:
  void return_value(T value) { value_.emplace(std::move(value)); }
  T take() { return std::move(*value_); }  // NOLINT(bugprone-unchecked-optional-access): it has returned

 private:
  std::optional<T> value_;
};

template <>
class Returned<void> {
 public:
  static void return_void() {}
  static void take() {}
};

}  // namespace detail

// An operation written as a coroutine, which may await others and return a T. Like a Task it names a TaskPool
// as its first parameter; but it runs as part of whoever waits for it, and a full pool stops the program.
// Cancelling it cancels what it waits for, and ends its local variables.
template <typename T = void>
class [[nodiscard]] Async {
  enum class Step : uint8_t { poll, withdraw, cancel };

 public:
  class Promise : public detail::PooledPromise, public detail::Returned<T> {
   public:
    Async get_return_object() { return Async(std::coroutine_handle<Promise>::from_promise(*this)); }
    static Async get_return_object_on_allocation_failure() { fatal("the pool of a vole::Async is full"); }
    static std::suspend_always final_suspend() noexcept {
      if (vole_uses_stopping) restore_wait_ban();
      return {};
    }

    template <Operation Op>
    [[gnu::always_inline]] static detail::Awaiter<Op> await_transform(Op operation) {
      if (vole_uses_stopping) restore_wait_ban();
      return {std::move(operation)};
    }

    template <typename Op>
    bool must_wait_for(Op& operation) {
      operation_ = &operation;
      step_ = [](Promise& promise, Step step) {
        Op& awaited = *static_cast<Op*>(promise.operation_);
        if (step == Step::poll) return awaited.poll(Waker(*promise.task_));
        if (vole_uses_stopping && step == Step::withdraw) return vole::withdraw(awaited);
        awaited.cancel();
        return true;
      };
      if (vole_uses_stopping && stop_request_for_wait() == Executor::Stop::end) return true;
      if (!step_(*this, Step::poll)) return true;
      if (vole_uses_stopping) relax_wait_ban();
      return false;
    }

   private:
    friend Async;

    Runnable* task_ = nullptr;
    void* operation_ = nullptr;
    bool (*step_)(Promise&, Step) = nullptr;  // calls the operation
  };
  using promise_type = Promise;

  Async(Async&& other) noexcept : coroutine_(std::exchange(other.coroutine_, nullptr)) {}
  Async& operator=(Async&&) = delete;
  ~Async() {
    if (coroutine_) coroutine_.destroy();
  }

  void start() {}

  bool poll(Waker waker) {
    Promise& promise = coroutine_.promise();
    promise.task_ = &waker.task();
    if (promise.step_ != nullptr && !promise.step_(promise, Step::poll)) return false;
    // What follows is the program's own code, which a suspended thread must not run.
    if (vole_uses_stopping) relax_wait_ban();
    coroutine_.resume();
    return coroutine_.done();
  }

  T result() { return coroutine_.promise().take(); }

  bool withdraw() {
    Promise& promise = coroutine_.promise();
    return promise.step_ == nullptr || promise.step_(promise, Step::withdraw);
  }

  void cancel() {
    Promise& promise = coroutine_.promise();
    if (promise.step_ != nullptr) promise.step_(promise, Step::cancel);
    std::exchange(coroutine_, nullptr).destroy();
  }

 private:
  explicit Async(std::coroutine_handle<Promise> coroutine) : coroutine_(coroutine) {}

  std::coroutine_handle<Promise> coroutine_;
};

}  // namespace vole
