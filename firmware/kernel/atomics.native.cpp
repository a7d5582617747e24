// The atomic operations that a core lacks: all of them on ARMv6-M, and the 64-bit ones everywhere.
// Code generation invents these calls after link-time optimisation, so this file is compiled to machine code.
#include <stddef.h>
#include <stdint.h>

#include "kernel/cpu.h"

#if VOLE_CORES > 1
#include "spinlock.h"
#endif

namespace {

class Indivisible {
 public:
  [[gnu::always_inline]] Indivisible() : state_(vole::mask_interrupts()) {
#if VOLE_CORES > 1
    vole::take_spinlock(vole::atomics_spinlock, state_);
#endif
  }
  [[gnu::always_inline]] ~Indivisible() {
#if VOLE_CORES > 1
    vole::release_spinlock(vole::atomics_spinlock);
#endif
    vole::restore_interrupts(state_);
  }
  Indivisible(const Indivisible&) = delete;
  Indivisible& operator=(const Indivisible&) = delete;

 private:
  uint32_t state_;
};

}  // namespace

// The names are built into the compiler, so they can be given to the assembler only.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DEFINE(Result, name, bytes, parameters)                       \
  Result vole_##name##_##bytes parameters asm("__" #name "_" #bytes); \
  Result vole_##name##_##bytes parameters

#define UPDATE(T, bytes, name, sync_name, result)                                     \
  DEFINE(T, atomic_##name, bytes, (volatile T * address, T operand, int /*order*/)) { \
    const Indivisible indivisible;                                                    \
    const T old = *address;                                                           \
    *address = static_cast<T>(result);                                                \
    return old;                                                                       \
  }                                                                                   \
  DEFINE(T, sync_##sync_name, bytes, (volatile T * address, T operand)) {             \
    return vole_atomic_##name##_##bytes(address, operand, 0);                         \
  }

#define ATOMICS(T, bytes)                                                                      \
  UPDATE(T, bytes, exchange, lock_test_and_set, operand)                                       \
  UPDATE(T, bytes, fetch_add, fetch_and_add, old + operand)                                    \
  UPDATE(T, bytes, fetch_sub, fetch_and_sub, old - operand)                                    \
  UPDATE(T, bytes, fetch_and, fetch_and_and, (old & operand))                                  \
  UPDATE(T, bytes, fetch_or, fetch_and_or, old | operand)                                      \
  UPDATE(T, bytes, fetch_xor, fetch_and_xor, old ^ operand)                                    \
  UPDATE(T, bytes, fetch_nand, fetch_and_nand, ~(old & operand))                               \
  DEFINE(T, atomic_load, bytes, (const volatile T* address, int /*order*/)) {                  \
    const Indivisible indivisible;                                                             \
    return *address;                                                                           \
  }                                                                                            \
  DEFINE(void, atomic_store, bytes, (volatile T * address, T value, int /*order*/)) {          \
    const Indivisible indivisible;                                                             \
    *address = value;                                                                          \
  }                                                                                            \
  DEFINE(T, sync_val_compare_and_swap, bytes, (volatile T * address, T expected, T desired)) { \
    const Indivisible indivisible;                                                             \
    const T old = *address;                                                                    \
    if (old == expected) *address = desired;                                                   \
    return old;                                                                                \
  }                                                                                            \
  DEFINE(bool, atomic_compare_exchange, bytes,                                                 \
         (volatile T * address, T * expected, T desired, int /*success*/, int /*failure*/)) {  \
    const T wanted = *expected;                                                                \
    *expected = vole_sync_val_compare_and_swap_##bytes(address, wanted, desired);              \
    return *expected == wanted;                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {
#if defined(__arm__) && !defined(__ARM_FEATURE_LDREX)
ATOMICS(uint8_t, 1)
ATOMICS(uint16_t, 2)
ATOMICS(uint32_t, 4)
#endif
ATOMICS(uint64_t, 8)
}

// Objects of any other size, or misaligned ones. Interrupts stay masked while the bytes are copied.
#define ANY_SIZE(Result, name, parameters)                     \
  Result vole_atomic_##name parameters asm("__atomic_" #name); \
  Result vole_atomic_##name parameters

extern "C" {

ANY_SIZE(void, load, (size_t size, const void* object, void* result, int /*order*/)) {
  const Indivisible indivisible;
  __builtin_memcpy(result, object, size);
}

ANY_SIZE(void, store, (size_t size, void* object, const void* value, int /*order*/)) {
  const Indivisible indivisible;
  __builtin_memcpy(object, value, size);
}

ANY_SIZE(void, exchange, (size_t size, char* object, const char* value, char* result, int /*order*/)) {
  const Indivisible indivisible;
  // `value` and `result` may be one buffer.
  for (size_t index = 0; index != size; ++index) {
    const char old = object[index];
    object[index] = value[index];
    result[index] = old;
  }
}

ANY_SIZE(bool, compare_exchange,
         (size_t size, void* object, void* expected, const void* desired, int /*success*/, int /*failure*/)) {
  const Indivisible indivisible;
  const bool is_expected = __builtin_memcmp(object, expected, size) == 0;
  __builtin_memcpy(is_expected ? object : expected, is_expected ? desired : object, size);
  return is_expected;
}

// The compiler answers by itself wherever the CPU's own instructions serve.
ANY_SIZE(bool, is_lock_free, (size_t /*size*/, const void* /*object*/)) { return false; }
}
