#include "kernel/system.h"

#include <stdlib.h>

#include "kernel/executor.h"
#include "kernel/features.h"
#include "kernel/scheduler.h"

extern "C" {

// The defaults are for programs with no Go in them.
[[gnu::weak]] extern const bool vole_go_starts_goroutines = false;

[[gnu::weak]] int vole_c_main(int count, char** arguments) asm("main");

// The FreeRTOS layer has this, for the program's hook.
[[gnu::weak]] void vole_on_stack_overflow(const char* bottom);

[[gnu::weak]] void vole_go_main() {
  char* no_arguments = nullptr;
  exit(vole_c_main(0, &no_arguments));
}

void vole_start() {
  if (vole_go_starts_goroutines) {
    vole::main_executor.goroutine = &vole::main_executor.first_goroutine;
    vole::main_executor.shared_top = vole_shared_stack_top;
  }
  if (vole_uses_threads) {
    vole::main_executor.stack_limit = vole_main_stack_limit;
    vole::enable_thread_switching();
  }
  if (vole_uses_own_vectors) vole_expect_interrupts();
  vole_go_main();
  vole_exit(0);
}

void vole_expect_interrupts() {
  vole_uses_handlers = true;
  vole::handlers_enabled = true;
  vole::guard_interrupt_stack();
}
}

namespace vole {
namespace {

[[gnu::noinline]] void print_hex(uintptr_t word) {
#pragma clang loop unroll(disable)
  for (unsigned left = 8; left != 0; --left, word <<= 4) {
    const unsigned digit = word >> 28;
    const char letter = static_cast<char>(digit + (digit < 10 ? '0' : 'a' - 10));
    vole_console_write(&letter, 1);
  }
}

// The tables for unwinding are in the ELF file, so the host does that. docs/debugging.md has the format.
[[noreturn]] void die_with_trace(uintptr_t first, const char* stack) {
  constexpr size_t most_bytes = 4096;
  const char* top = stack_top_of(this_executor());
  if (vole_uses_handlers && stack > vole_stack_top && stack < vole_interrupt_stack_top)
    top = vole_interrupt_stack_top;
  if (top > stack + most_bytes) top = stack + most_bytes;
  print("\ntrace: ");
  print_hex(first);
  for (; stack < top; stack += sizeof first) print_hex(*reinterpret_cast<const uintptr_t*>(stack));
  print("\n");
  vole_exit(2);
}

void print_thread_name() {
  if (!vole_uses_threads) return;
  const Executor& thread = this_executor();
  print(" in thread ");
  if (thread.name != nullptr) {
    print(thread.name);
  } else if (thread.index == 0) {
    print("main");
  } else {
    const char digits[] = {static_cast<char>('0' + thread.index / 10),
                           static_cast<char>('0' + thread.index % 10), 0};
    print(thread.index < 10 ? &digits[1] : &digits[0]);
  }
}

void begin_fatal(const char* message) {
  if (kernel_is_preempted()) mask_interrupts();
  print("fatal error: ");
  print(message);
}

// No link register holds this, so as a trace's first word it means that the stack overflowed.
constexpr uintptr_t overflowed = 1;

[[noreturn]] void report(uintptr_t link, const char* stack, uintptr_t instruction) {
  begin_fatal(link == overflowed ? "stack overflow" : "hard fault at 0x");
  if (link != overflowed) print_hex(instruction);
  print_thread_name();
  die_with_trace(link, stack);
}

}  // namespace

[[clang::no_builtin]] void print(const char* text) {
  for (; *text != 0; ++text) vole_console_write(text, 1);
}

void fatal(const char* message) {
  begin_fatal(message);
  vole_die();
}

[[gnu::always_inline]] void report_stack_overflow(const char* bottom) {
  if (vole_on_stack_overflow != nullptr) vole_on_stack_overflow(bottom);
  report(overflowed, bottom, 0);
}

[[gnu::always_inline]] void report_fault(uintptr_t link, const char* stack, uintptr_t instruction) {
  report(link, stack, instruction);
}

}  // namespace vole

// The host starts to unwind in this function, which it finds by name.
[[gnu::noinline]] void vole_die() {
  if (vole::user_code_preempts()) vole::mask_interrupts();
  vole::die_with_trace(0, vole::stack_pointer());
}
