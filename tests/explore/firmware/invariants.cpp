// What must hold of the kernel's and the heap's structures. Only the explorer's firmware has this code.
#include "kernel/executor.h"
#include "probe.h"

namespace vole {
namespace {

void require(bool holds, const char* message) {
  if (!holds) fatal(message);
}

// No scenario has this many of anything, so a longer list has a loop in it.
constexpr int longest_list = 200;

void check_run_queue(const Executor& thread) {
  const Runnable* last = thread.ready_tasks.last;
  int length = 0;
  for (const Runnable* task = last; task != nullptr; task = task->next == last ? nullptr : task->next) {
    require(task->next != nullptr && ++length < longest_list, "a run queue is not a ring");
    require(!vole_uses_threads || task->thread == thread.index, "a task is in another thread's run queue");
    require(task->kind == Runnable::Kind::goroutine || task->kind == Runnable::Kind::job,
            "a run queue holds something that cannot run");
  }
}

}  // namespace
}  // namespace vole

void explore_check_running() {
  const vole::Lock lock;
  for (int index = 0; index < 8; ++index)
    if (vole::executors[index] != nullptr) vole::check_run_queue(*vole::executors[index]);
}

void explore_check_at_rest() { explore_check_running(); }
