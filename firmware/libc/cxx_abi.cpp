// What compiled C++ and libc++'s headers call when they cannot go on.
#include <stddef.h>

#include "kernel/executor.h"
#include "kernel/system.h"

extern "C" {

void __cxa_pure_virtual() { vole::fatal("call of a pure virtual function"); }
void __cxa_deleted_virtual() { vole::fatal("call of a deleted virtual function"); }

int __cxa_atexit(void (*destructor)(void*), void* object, void* library);

// Only the main thread's variables are destroyed, at exit.
int __cxa_thread_atexit(void (*destructor)(void*), void* object, void* library) {
  return vole::this_thread_index() == 0 ? __cxa_atexit(destructor, object, library) : 0;
}
}

namespace std {

[[noreturn]] void terminate() noexcept { vole::fatal("std::terminate was called"); }

inline namespace __1 {

// In place of an exception. The format alone says enough, and spares the program printf.
[[noreturn]] void __libcpp_verbose_abort(const char* format, ...) noexcept { vole::fatal(format); }

}  // namespace __1
}  // namespace std
