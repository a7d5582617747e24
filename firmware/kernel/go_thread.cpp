// The threads of Go's package runtime/rt.
#include <new>

#include "heap/heap.h"
#include "kernel/goroutine.h"
#include "kernel/scheduler.h"

extern "C" {

int vole_go_cores() { return VOLE_CORES; }

// A thread lasts as long as the program. Its own function only hands the stack to its goroutines.
uint8_t vole_go_new_thread(uint8_t priority, uint8_t core, size_t stack_bytes, const char* name) {
  if (VOLE_CORES > 1 && core != 0) vole_uses_second_core = true;
  auto* thread = new (vole::allocate_pinned(sizeof(vole::Executor))) vole::Executor;
  if (stack_bytes == 0) stack_bytes = reinterpret_cast<size_t>(vole_thread_stack_size);
  const size_t bytes = stack_bytes + vole::thread_stack_reserve() + vole_tls_size() + 32;
  thread->stack_bottom = static_cast<char*>(vole_alloc(bytes, vole::layout_no_pointers));
  thread->stack_top = thread->stack_bottom + bytes - 1;
  thread->stack_top -= reinterpret_cast<uintptr_t>(thread->stack_top) % 16;
  thread->priority = priority;
  thread->core = core;
  thread->name = name;
  const auto serve_goroutines = [](void* /*unused*/) {
    vole::this_executor().goroutine = nullptr;
    for (;;) vole::suspend();
  };
  if (!vole::start_thread(*thread, serve_goroutines, nullptr)) vole::fatal("too many threads");
  return thread->index;
}

void vole_go_spawn_on(uint8_t thread, vole::Closure<>* function) { vole::start_goroutine(function, thread); }

void vole_go_set_time_slice(int64_t nanoseconds) { vole::set_time_slice({nanoseconds}); }

void vole_go_set_ceiling(uint8_t priority) { vole::collector_ceiling = priority; }
}
