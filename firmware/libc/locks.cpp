// One recursive lock serves all that the C library guards. A program with one thread needs none.
#include <stdint.h>
#include <sys/lock.h>

#include "kernel/executor.h"
#include "kernel/mutex.h"

namespace {

constinit vole::KernelMutex mutex;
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
}
