// Priority inheritance.
//
// A thread that sleeps for a mutex stays in the scheduler's list, and its turn goes to the mutex's owner, or
// to whoever that one waits for. No priority changes, so none has to be put back. Where a priority decides
// something other than the turn, such as a place in a line of waiters, it is worked out from these loans.
#pragma once

#include <stdint.h>

#include "kernel/executor.h"

namespace vole {

// A chain's length is bounded because threads may wait for each other in a ring.
inline constexpr int longest_chain = 8;

// No thread has an index as high as this.
inline uint8_t index_limit = 1;

// The thread that a sleeping one waits for, or null.
inline Executor* creditor_of(const Executor& thread) {
  const volatile uint8_t* owner = thread.lends_to;
  return (thread.state & Executor::asleep) != 0 && owner != nullptr ? executors[*owner % max_threads]
                                                                    : nullptr;
}

struct Loan {
  uint8_t borrower = 0;  // a thread's index
  uint8_t priority = 0;
};

// Calls visit(loan) for every link of every chain. It takes the lock for one chain at a time.
template <typename Visit>
void for_each_loan(Visit visit) {
  for (uint8_t index = 0; index < index_limit; ++index) {
    const Lock lock;
    const Executor* link = executors[index];
    if (link == nullptr || (link->state & Executor::suspended) != 0) continue;
    const uint8_t priority = link->priority;
    for (int step = 1; step < longest_chain && (link = creditor_of(*link)) != nullptr; ++step)
      visit(Loan{link->index, priority});
  }
}

// A thread's own priority, or that of the most urgent thread that waits for it. 0 if it has ended.
inline uint8_t inherited_priority(uint8_t thread) {
  uint8_t priority = 0;
  {
    const Lock lock;
    if (executors[thread] != nullptr) priority = executors[thread]->priority;
  }
  for_each_loan([&](Loan loan) {
    if (loan.borrower == thread && loan.priority > priority) priority = loan.priority;
  });
  return priority;
}

}  // namespace vole
