// One recursive lock serves all that the C library and C++'s static variables guard. A program with one
// thread needs none.
#include <stdint.h>
#include <sys/lock.h>

#include "kernel/executor.h"
#include "kernel/mutex.h"

namespace {

constinit vole::Mutex mutex;
uint32_t depth = 0;  // Only the owner touches it.

bool is_needed() { return vole_uses_threads && !vole::in_interrupt(); }
bool is_ours() { return mutex.owner() == &vole::this_executor(); }

void acquire() {
  if (!is_needed()) return;
  if (!is_ours()) mutex.lock();
  ++depth;
}

int try_acquire() {
  if (!is_needed()) return 1;
  if (!is_ours() && !mutex.try_lock()) return 0;
  ++depth;
  return 1;
}

// The first thread may have been started while the lock was held in name only.
void release() {
  if (is_needed() && is_ours() && --depth == 0) mutex.unlock();
}

}  // namespace

struct __lock {};
__lock __lock___libc_recursive_mutex;

extern "C" {

void __retarget_lock_init(_LOCK_T* /*lock*/) {}
void __retarget_lock_init_recursive(_LOCK_T* /*lock*/) {}
void __retarget_lock_close(_LOCK_T /*lock*/) {}
void __retarget_lock_close_recursive(_LOCK_T /*lock*/) {}
void __retarget_lock_acquire(_LOCK_T /*lock*/) { acquire(); }
void __retarget_lock_acquire_recursive(_LOCK_T /*lock*/) { acquire(); }
int __retarget_lock_try_acquire(_LOCK_T /*lock*/) { return try_acquire(); }
int __retarget_lock_try_acquire_recursive(_LOCK_T /*lock*/) { return try_acquire(); }
void __retarget_lock_release(_LOCK_T /*lock*/) { release(); }
void __retarget_lock_release_recursive(_LOCK_T /*lock*/) { release(); }

// Both ABIs keep "initialised" in the guard's first byte. Returns whether the caller is to initialise.
//
// The lock keeps other threads out, but not a handler, nor this thread's other tasks while the initialiser
// waits. They cannot wait for it in turn, so the second byte tells them that it has begun.
int __cxa_guard_acquire(uint8_t* guard) {
  acquire();
  {
    const vole::LockIf lock(vole_uses_handlers);
    if (guard[0] == 0) {
      if (vole_uses_handlers || vole_go_starts_goroutines || vole_uses_jobs) {
        if (guard[1] != 0) vole::fatal("a static variable was used during its initialisation");
        guard[1] = 1;
      }
      return 1;
    }
  }
  release();
  return 0;
}

void __cxa_guard_release(uint8_t* guard) {
  __atomic_thread_fence(__ATOMIC_RELEASE);
  *guard = 1;
  release();
}
}
