// C++ tasks: coroutines whose frames lie in static pools.
//
//   vole::TaskPool<4, 96> blinkers;  // four frames of up to 96 bytes
//
//   vole::Task blink(vole::TaskPool<4, 96>&, int pin) {
//     for (;;) { toggle(pin); co_await vole::sleep(vole::milliseconds(500)); }
//   }
//
//   int main() { if (!vole::spawn(blink(blinkers, 25))) return 1; vole::run(); }
#pragma once

#include <stddef.h>

#include <coroutine>
#include <utility>

#include "kernel/operation.h"

namespace vole {
namespace detail {

void* take_frame(void* frames, size_t count, size_t frame_bytes);
void free_frame(void* frame);

}  // namespace detail

// Room for `Count` coroutines at a time, of up to `FrameBytes` each. A coroutine names its pool as its first
// parameter. One that needs a larger frame fails the build, with the size that it needs.
template <size_t Count, size_t FrameBytes>
class TaskPool {
 public:
  // Only the optimiser knows a frame's size, so the assembler makes the check.
  [[gnu::always_inline]] void* take(size_t needed) {
    asm volatile(
        ".if %c0 > %c1\n"
        ".error \"this task needs a frame of %c0 bytes, but its vole::TaskPool has frames of %c1\"\n"
        ".endif" ::"i"(needed),
        "i"(FrameBytes));
    return detail::take_frame(frames_, Count, stride);
  }

 private:
  static constexpr size_t stride = (FrameBytes + 7) / 8 * 8;

  alignas(8) char frames_[Count * stride] = {};
};

namespace detail {

// The part of a promise that puts the frame in a pool.
struct PooledPromise {
  template <size_t Count, size_t FrameBytes, typename... Rest>
  [[gnu::always_inline]] static void* operator new(size_t bytes, TaskPool<Count, FrameBytes>& pool,
                                                   const Rest&... /*rest*/) noexcept {
    return pool.take(bytes);
  }

  // For member functions and lambdas, whose object comes first.
  template <typename Object, size_t Count, size_t FrameBytes, typename... Rest>
  [[gnu::always_inline]] static void* operator new(size_t bytes, const Object& /*object*/,
                                                   TaskPool<Count, FrameBytes>& pool,
                                                   const Rest&... /*rest*/) noexcept {
    return pool.take(bytes);
  }

  static void* operator new(size_t) noexcept = delete;  // The first parameter must be a vole::TaskPool&.
  static void operator delete(void* frame) { free_frame(frame); }

  static std::suspend_always initial_suspend() { return {}; }
  static void unhandled_exception() {}
};

template <typename Op>
struct Awaiter {
  Op operation;

  [[gnu::always_inline]] static bool await_ready() { return false; }

  template <typename Promise>
  [[gnu::always_inline]] bool await_suspend(std::coroutine_handle<Promise> coroutine) {
    operation.start();
    return coroutine.promise().must_wait_for(operation);
  }

  [[gnu::always_inline]] auto await_resume() { return operation.result(); }
};

}  // namespace detail

// A coroutine that has not started. Give it to spawn.
class [[nodiscard, clang::trivial_abi]] Task {
 public:
  class Promise : public Job, public detail::PooledPromise {
   public:
    Task get_return_object() { return Task(this); }
    static Task get_return_object_on_allocation_failure() { return Task(nullptr); }
    static void return_void() {}

    template <Operation Op>
    [[gnu::always_inline]] static auto await_transform(Op operation) {
      if constexpr (requires { typename Op::Committed; }) {
        return detail::Awaiter<typename Op::Committed>{std::move(operation)};
      } else {
        return detail::Awaiter<Op>{std::move(operation)};
      }
    }

    static std::suspend_never final_suspend() noexcept {
      count_guests(this_executor(), -1);
      return {};
    }

    // Invariant: a task is not queued while its body runs. If a late wake has queued it by the time that its
    // operation ends, it goes on at that turn. So a task's next wake is always for its next operation.
    template <typename Op>
    [[gnu::always_inline]] bool must_wait_for(Op& operation) {
      if constexpr (Committable<Op>) {
        return !operation.commit(Waker(*this));
      } else {
        operation_ = &operation;
        run = [](Job& job) {
          if (ended<Op>(job)) resume(job);
        };
        return !ended<Op>(*this);
      }
    }

    static void resume(Job& job) { handle(job).resume(); }

    [[gnu::always_inline]] static std::coroutine_handle<Promise> handle(Job& job) {
      return std::coroutine_handle<Promise>::from_promise(static_cast<Promise&>(job));
    }

   private:
    template <typename Op>
    static bool ended(Job& job) {
      if (!static_cast<Op*>(static_cast<Promise&>(job).operation_)->poll(Waker(job))) return false;
      job.run = resume;
      const Lock lock;
      return job.next == nullptr;
    }

    void* operation_ = nullptr;
  };
  using promise_type = Promise;

  Task(Task&& other) noexcept : promise_(std::exchange(other.promise_, nullptr)) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (promise_ != nullptr) Promise::handle(*promise_).destroy();
  }

  // Queues the coroutine on the thread with this index. Returns false if its pool was full.
  bool start_on(uint8_t thread);

 private:
  explicit Task(Promise* promise) : promise_(promise) {}

  Promise* promise_;
};

// Queues a task on this thread. Returns false if its pool was full.
[[nodiscard]] inline bool spawn(Task task) { return task.start_on(this_thread_index()); }

// Runs this thread's tasks for ever, and sleeps whenever none is ready.
[[noreturn]] void run();

// Runs this thread's tasks until none is ready, for a program that has an idle loop of its own.
void run_ready_tasks();

}  // namespace vole
