#include "kernel/task.h"

namespace vole {
namespace {

// A frame starts with the addresses of its resume and destroy functions. The second is never null, so null
// there marks a free frame.
void* volatile& destroy_function(void* frame) { return static_cast<void* volatile*>(frame)[1]; }

// Only a thread with no goroutines runs these loops, so everything in its queue is a job.
[[gnu::always_inline]] inline Job* take_job(Executor& executor) {
  const Lock lock;
  return executor.ready_tasks.empty() ? nullptr : static_cast<Job*>(&executor.ready_tasks.pop());
}

}  // namespace

void* detail::take_frame(void* frames, size_t count, size_t frame_bytes) {
  for (char* frame = static_cast<char*>(frames); count > 0; --count, frame += frame_bytes) {
    const Lock lock;
    if (destroy_function(frame) == nullptr) {
      destroy_function(frame) = frame;
      return frame;
    }
  }
  return nullptr;
}

void detail::free_frame(void* frame) { destroy_function(frame) = nullptr; }

bool Task::start_on(uint8_t thread) {
  Promise* promise = std::exchange(promise_, nullptr);
  if (promise == nullptr) return false;
  vole_uses_jobs = true;
  vole_uses_wakers = true;
  promise->kind = Runnable::Kind::job;
  promise->thread = thread;
  promise->run = Promise::resume;
  count_guests(executor_of(*promise), 1);
  const Lock lock;
  make_ready(*promise);
  return true;
}

void run_ready_tasks() {
  if (vole_go_starts_goroutines) {
    park(yield());
    return;
  }
  Executor& executor = this_executor();
  executor.in_job = true;
  while (Job* job = take_job(executor)) job->run(*job);
  executor.in_job = false;
}

void run() {
  Executor& executor = this_executor();
  while (vole_go_starts_goroutines) detail::park_until_woken();
  executor.in_job = true;
  count_awaited_operations(1);
  for (;;) {
    Runnable* task = nullptr;
    {
      const Lock lock;
      while (executor.ready_tasks.empty()) idle();
      task = &executor.ready_tasks.pop();
    }
    static_cast<Job*>(task)->run(*static_cast<Job*>(task));
  }
}

}  // namespace vole
