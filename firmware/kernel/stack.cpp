#include "kernel/stack.h"

namespace vole {
namespace {

// A handler comes here too whenever its stack lies below that of the thread that it has interrupted. This
// pushes nothing, since the stack pointer may be far outside the stack.
[[gnu::noinline, gnu::cold]] void frame_is_below(char* limit) {
  if (!on_interrupt_stack()) fault_at(limit);
}

// On ARMv7-M the MPU guards what lies below this.
char* interrupt_stack_end(unsigned core) {
  return in_interrupt_stack_of(core, vole_interrupt_stack_bottom + 64);
}

[[gnu::always_inline]] inline char* thread_stack_end() {
  char* own = vole_uses_threads ? this_executor().stack_bottom : nullptr;
  return own != nullptr ? own : vole_stack_bottom;
}

}  // namespace
}  // namespace vole

void vole_check_frame(const char* stack_pointer) {
  char* limit = vole::thread_stack_limit();
  if (stack_pointer < limit) [[unlikely]]
    vole::frame_is_below(limit);
}

[[gnu::noinline]] void vole_check_room(size_t bytes) {
  char* limit = vole::on_interrupt_stack() ? vole::interrupt_stack_limit() : vole::thread_stack_limit();
  const char* pointer = vole::leaf_stack_pointer();
  // The build counts on the least reserve, so what a stack has beyond that is room too.
  size_t spare = 0;
  if (vole_uses_threads && limit == vole::thread_stack_end() + vole::thread_stack_reserve())
    spare = vole::thread_stack_reserve() - vole::least_stack_reserve();
  if (pointer >= limit && static_cast<size_t>(pointer - limit) + spare >= bytes) return;
  // The report of an overflow runs in the reserve, and may come through checks on its way to the console.
  if (!vole::is_reporting_fault()) vole::fault_at(limit);
}

void vole_mark_stack_ends() {
  vole::mark_stack_end(vole_stack_bottom);
  vole::mark_stack_end(vole::interrupt_stack_end(0));
  if (vole::two_cores()) vole::mark_stack_end(vole::interrupt_stack_end(1));
}

void vole_check_stack_end() {
  const bool in_handler = vole::on_interrupt_stack();
  char* end = in_handler ? vole::interrupt_stack_end(vole::this_core()) : vole::thread_stack_end();
  for (size_t word = 0; word < vole::end_mark_words; ++word) {
    if (reinterpret_cast<char**>(end)[word] != end)
      vole::fault_at(in_handler ? vole::interrupt_stack_limit() : vole::thread_stack_limit());
  }
}
