// The guards of C++'s static variables. A constructor is the program's own code, and its thread may wait, be
// suspended or be ended in it. So each guard has an owner of its own, and holds up only those who need that
// variable. If the owner ends, the next of them constructs it again, as after an exception.
#include <stdint.h>

#include "kernel/operation.h"

namespace {

// Both ABIs give a guard at least four bytes, and the compiler's own test reads only the first.
struct Guard {
  uint8_t initialised;
  uint8_t owner;          // a thread's index
  uint16_t owner_serial;  // from serial_of, which is never 0
};

uint16_t serial_of(const vole::Executor& thread) { return (vole_uses_stopping ? thread.serial : 0) | 0x8000; }

// Needs the lock. A handler cannot wait for the owner, and nor can another task of the owner's thread.
bool is_finished_or_taken(Guard& guard) {
  if (guard.initialised != 0) return true;
  const vole::Executor& self = vole::this_executor();
  const vole::Executor* owner = vole_uses_threads ? vole::executors[guard.owner] : &self;
  if (owner != nullptr && guard.owner_serial == serial_of(*owner)) {
    if (owner == &self || vole::in_interrupt())
      vole::fatal("a static variable was used during its initialisation");
    return false;
  }
  guard.owner = vole::this_thread_index();
  guard.owner_serial = serial_of(self);
  return true;
}

}  // namespace

extern "C" {

// Returns whether the caller is to initialise.
int __cxa_guard_acquire(Guard* guard) {
  if (vole::user_code_preempts() || vole_go_starts_goroutines || vole_uses_jobs) {
    bool must_wait = false;
    {
      const vole::LockIf lock(vole::user_code_preempts());
      must_wait = !is_finished_or_taken(*guard);
    }
    if (vole_uses_threads && must_wait)
      vole::block(vole::Watch(&guard->owner, [guard] { return is_finished_or_taken(*guard); }));
  }
  return guard->initialised == 0 ? 1 : 0;
}

void __cxa_guard_release(Guard* guard) {
  const vole::LockIf lock(vole::user_code_preempts());
  guard->initialised = 1;
  if (vole_uses_threads) vole::wake_watchers();
}
}
