#pragma once

#include <stdint.h>

#include "kernel/operation.h"

namespace vole {

// Mutual exclusion between tasks, goroutines and threads. It passes straight to the next waiter, so none
// starves. While a more urgent thread waits, the owner's thread runs with that urgency, and so on through
// chains of mutexes. It is not recursive, and not for interrupt handlers.
class Mutex {
 public:
  // Holds the mutex until it ends.
  class [[nodiscard]] Guard {
   public:
    explicit Guard(Mutex& held) : mutex_(&held) {}
    Guard(Guard&& other) noexcept : mutex_(other.mutex_) { other.mutex_ = nullptr; }
    Guard& operator=(Guard&&) = delete;
    ~Guard() {
      if (mutex_ != nullptr) mutex_->unlock();
    }

   private:
    Mutex* mutex_;
  };

  // The operation that takes the mutex. Whoever waits for it calls unlock() later.
  class Take : public BasicOperation {
   public:
    explicit Take(Mutex& mutex) : mutex_(&mutex) {}
    bool poll(Waker waker);
    void cancel();
    bool withdraw();

   protected:
    Mutex* mutex_;

   private:
    Waiter waiter_;
  };

  // The same, with a Guard as its result.
  class Acquire : public Take {
   public:
    using Take::Take;
    Guard result() { return Guard(*mutex_); }
  };

  Take take() { return Take(*this); }
  Acquire acquire() { return Acquire(*this); }

  [[gnu::always_inline]] bool try_lock() {
    const Lock lock;
    if (locked_) return false;
    locked_ = true;
    owner_ = this_thread_index();
    return true;
  }

  // Blocks the thread.
  void lock();
  void unlock();

  [[nodiscard]] bool locked() const { return locked_; }
  // The thread that holds it, or null.
  [[nodiscard]] Executor* owner() const;

 private:
  void wait_and_lock();
  void pass_on();
  void put_borrower_first();

  WaitList waiters_;
  bool locked_ = false;
  uint8_t owner_ = 0;
};

// A mutex of the kernel or the C library. A program cannot know when a thread holds one, so such a thread is
// not suspended or ended until it has let go.
class KernelMutex {
 public:
  void lock() {
    forbid_stopping();
    mutex_.lock();
  }

  bool try_lock() {
    forbid_stopping();
    if (mutex_.try_lock()) return true;
    allow_stopping();
    return false;
  }

  void unlock() {
    mutex_.unlock();
    allow_stopping();
  }

  [[nodiscard]] bool locked() const { return mutex_.locked(); }
  [[nodiscard]] Executor* owner() const { return mutex_.owner(); }

 private:
  Mutex mutex_;
};

}  // namespace vole
