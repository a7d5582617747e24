// How a program starts and stops, and what the kernel takes from the Go compiler.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "platform.h"  // IWYU pragma: export

extern "C" {

// From the build: where the frames of main's fellow goroutines start, and, as its address, the size of a
// thread's stack if the program gives none.
extern char vole_shared_stack_top[], vole_thread_stack_size[];

// Whether the program holds a `go` statement. If not, the main goroutine never leaves the stack.
extern const bool vole_go_starts_goroutines;
void vole_go_main();

// Says that the user's own interrupt handlers are live. They may end any wait, so no deadlock is reported
// from then on, and the collector allows for their moving pointers.
void vole_expect_interrupts();

// Returns its argument. The build removes the call, and learns from it that a call of the result can reach
// only Go's functions. Other calls through a pointer in C and C++ reach only theirs.
[[gnu::const]] void* vole_go_code(void* code);

// Ends a fatal message's line, prints the stack for a backtrace, and exits with status 2.
[[noreturn]] void vole_die();
}

namespace vole {

// Prints "fatal error: " and the message, and exits with status 2.
[[noreturn]] void fatal(const char* message);

void print(const char* text);

// Set by vole_expect_interrupts.
inline bool handlers_enabled = false;

// These make accesses below the two stacks fault. Each architecture provides them.
void guard_main_stack();
void guard_interrupt_stack();

[[noreturn]] void report_stack_overflow(const char* bottom);
// docs/debugging.md says what `link` and `stack` are on each architecture.
[[noreturn]] void report_fault(uintptr_t link, const char* stack, uintptr_t instruction);

// A Go func value. The closure itself is the last argument of its code.
template <typename... Arguments>
struct Closure {
  void (*code)(Arguments..., Closure*);
  void operator()(Arguments... arguments) {
    reinterpret_cast<decltype(code)>(vole_go_code(reinterpret_cast<void*>(code)))(arguments..., this);
  }
};

}  // namespace vole
