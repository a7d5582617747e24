// The only files are 0, 1 and 2, which are the console.
#include "libc/system_call.h"

#include <errno.h>

#include "kernel/time.h"
#include "platform.h"

namespace {

bool is_open(long file) { return file >= 0 && file <= 2; }

long read_console(long file, char* bytes, size_t capacity) {
  if (!is_open(file)) return -EBADF;
  size_t count = 0;
  for (; count < capacity; ++count) {
    const int byte = vole_console_read();
    if (byte < 0) break;
    bytes[count] = static_cast<char>(byte);
  }
  return count == 0 && capacity != 0 ? -EAGAIN : static_cast<long>(count);
}

long write_console(long file, const char* bytes, size_t count) {
  if (!is_open(file)) return -EBADF;
  vole_console_write(bytes, count);
  return static_cast<long>(count);
}

// No board knows the date, so both clocks count from start-up.
long read_clock(long clock, vole::LinuxTime* time) {
  if (clock != vole::linux_clock_realtime && clock != vole::linux_clock_monotonic) return -EINVAL;
  const auto now = static_cast<uint64_t>(vole::now().nanoseconds);
  const uint64_t seconds = now / 1'000'000'000;
  *time = {static_cast<int64_t>(seconds), static_cast<int64_t>(now - seconds * 1'000'000'000)};
  return 0;
}

}  // namespace

// Inlined where it is called directly, so that only the call that is meant gets linked.
[[gnu::always_inline]] long vole_system_call(long first, long second, long third, long, long, long, long,
                                             long number) {
  switch (number) {
    case SYS_close: return is_open(first) ? 0 : -EBADF;
    case SYS_read: return read_console(first, reinterpret_cast<char*>(second), third);
    case SYS_write: return write_console(first, reinterpret_cast<const char*>(second), third);
    case SYS_exit:
    case SYS_exit_group: vole_exit(first);
    case SYS_getpid: return 1;
    case SYS_clock_gettime64: return read_clock(first, reinterpret_cast<vole::LinuxTime*>(second));
    default: return -vole::linux_enosys;
  }
}
