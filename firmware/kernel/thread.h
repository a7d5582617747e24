// Threads that preempt each other by fixed priority.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <utility>

#include "kernel/scheduler.h"  // IWYU pragma: export
#include "kernel/task.h"
#include "kernel/time.h"

namespace vole {

struct ThreadConfig {
  uint8_t priority = 0;        // higher is more urgent; main has 0
  const char* name = nullptr;  // for fatal errors
};

// A thread with a stack of `StackBytes` for its own frames. It must be static, and can be started once.
template <size_t StackBytes, unsigned Core = 0>
class Thread {
  static_assert(Core < VOLE_CORES, "this chip has no such core");

 public:
  // Runs function(argument). The thread ends when that returns.
  void start(ThreadConfig config, void (*function)(void*), void* argument = nullptr) {
    if constexpr (Core != 0) vole_uses_second_core = true;
    if (executor_.stack_bottom != nullptr) fatal("a thread was started twice");
    executor_.priority = config.priority;
    executor_.name = config.name;
    executor_.core = Core;
    executor_.stack_bottom = stack_;
    executor_.stack_top = stack_ + sizeof stack_;
    if (!start_thread(executor_, function, argument)) fatal("too many threads");
  }

  // Runs an executor, for the tasks given to spawn.
  void start(ThreadConfig config) {
    start(config, [](void* /*unused*/) { run(); });
  }

  // Queues a task on a thread that has been started. Returns false if its pool was full.
  [[nodiscard]] bool spawn(Task task) { return task.start_on(executor_.index); }

 private:
  alignas(16) char stack_[(StackBytes + stack_margin + 15) / 16 * 16] = {};
  Executor executor_;
};

}  // namespace vole
