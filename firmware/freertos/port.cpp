// What FreeRTOS leaves to a port: the heap, and critical sections.
#include "freertos/layer.h"
#include "heap/heap.h"

namespace vole::freertos {
namespace {

// Each thread has its own, since one may have to wait inside a critical section, as for the heap.
struct CriticalSection {
  uint8_t depth = 0;
  bool was_unmasked = false;
};
CriticalSection critical_sections[max_threads];

}  // namespace

bool in_critical_section() { return critical_sections[this_thread_index()].depth != 0; }
void forget_critical_section(const Executor& thread) { critical_sections[thread.index] = {}; }

}  // namespace vole::freertos

// NOLINTBEGIN(google-build-using-namespace): the API's functions are global, and are all made of these.
using namespace vole;
using namespace vole::freertos;
// NOLINTEND(google-build-using-namespace)

// These are weak, so that a program may bring a heap of its own.
[[gnu::weak]] void* pvPortMalloc(size_t bytes) {
  bury_tasks();
  void* memory = vole_malloc(bytes, portBYTE_ALIGNMENT);
  if (memory == nullptr && config().malloc_failed_hook != nullptr) config().malloc_failed_hook();
  return memory;
}

[[gnu::weak]] void* pvPortCalloc(size_t count, size_t bytes) {
  if (__builtin_mul_overflow(count, bytes, &bytes)) return nullptr;
  void* memory = pvPortMalloc(bytes);
  return memory == nullptr ? nullptr : __builtin_memset(memory, 0, bytes);
}

[[gnu::weak]] void vPortFree(void* memory) {
  if (memory == nullptr) return;
  if (config().clears_freed_memory) {
    __builtin_memset(memory, 0, vole_malloc_size(memory));
    asm volatile("" : : "r"(memory) : "memory");
  }
  vole_free(memory);
}

[[gnu::weak]] size_t xPortGetFreeHeapSize() {
  bury_tasks();
  return vole_free_bytes();
}

void vPortYield() { yield_thread(); }

// A task that suspends itself in a critical section stops at its end.
void vPortEnterCritical() {
  const uint32_t state = mask_interrupts();
  CriticalSection& section = critical_sections[this_thread_index()];
  if (section.depth++ != 0) return;
  section.was_unmasked = state == unmasked;
  forbid_stopping();
}

void vPortExitCritical() {
  CriticalSection& section = critical_sections[this_thread_index()];
  if (!expect(section.depth != 0) || --section.depth != 0) return;
  if (section.was_unmasked) restore_interrupts(unmasked);
  allow_stopping();
}

UBaseType_t uxPortMaskInterrupts() { return mask_interrupts(); }
void vPortRestoreInterrupts(UBaseType_t state) { restore_interrupts(state); }
void vPortUnmaskInterrupts() { restore_interrupts(unmasked); }
BaseType_t xPortIsInsideInterrupt() { return in_interrupt() ? pdTRUE : pdFALSE; }
