// What picolibc expects of an operating system, and the clocks.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include "kernel/time.h"
#include "libc/system_call.h"

namespace {

using vole::system_call;

constexpr long second = 1'000'000'000;

// Nanoseconds from the kernel's clock to the date that the program has set.
int64_t date_offset = 0;
#pragma clang diagnostic ignored \
    "-Watomic-alignment"  // It is wider than the CPU, and the kernel sees to that.

int fail(int error) {
  errno = error;
  return -1;
}

long with_errno(long result) {
  if (result >= 0 || result < -4095) return result;
  return fail(result == -vole::linux_enosys ? ENOSYS : -result);
}

long address(const void* pointer) { return reinterpret_cast<long>(pointer); }

bool is_clock(clockid_t clock) { return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC; }

bool is_valid(const timespec& time) { return time.tv_sec >= 0 && time.tv_nsec >= 0 && time.tv_nsec < second; }

long read_clock(clockid_t clock, vole::LinuxTime& now) {
  const long number = clock == CLOCK_REALTIME ? vole::linux_clock_realtime : vole::linux_clock_monotonic;
  return with_errno(system_call(SYS_clock_gettime64, number, address(&now)));
}

}  // namespace

extern "C" {

long syscall(long number, ...) {
  va_list list;
  va_start(list, number);
  const long first = va_arg(list, long);
  const long next = va_arg(list, long);
  const long last = va_arg(list, long);
  va_end(list);
  return with_errno(system_call(number, first, next, last));
}

ssize_t write(int file, const void* bytes, size_t count) {
  return with_errno(system_call(SYS_write, file, address(bytes), static_cast<long>(count)));
}

ssize_t read(int file, void* bytes, size_t capacity) {
  for (;;) {
    const long result = system_call(SYS_read, file, address(bytes), static_cast<long>(capacity));
    if (result != -EAGAIN) return with_errno(result);
    // Less urgent threads must get their turn. Bytes come every 87 us at 115200 baud.
    if (vole_uses_threads) vole::block(vole::sleep(vole::microseconds(80)));
  }
}

int close(int file) { return with_errno(system_call(SYS_close, file)); }
int isatty(int file) { return file >= 0 && file <= 2; }
off_t lseek(int file, off_t /*offset*/, int /*whence*/) { return fail(isatty(file) ? ESPIPE : EBADF); }
int open(const char* /*path*/, int /*flags*/, ...) { return fail(ENOENT); }
int stat(const char* /*path*/, struct stat* /*status*/) { return fail(ENOENT); }
int rename(const char* /*from*/, const char* /*to*/) { return fail(ENOENT); }
int unlink(const char* /*path*/) { return fail(ENOENT); }

int fstat(int file, struct stat* status) {
  if (!isatty(file)) return fail(EBADF);
  *status = {};
  status->st_mode = S_IFCHR;
  return 0;
}

void _exit(int status) {
  for (;;) system_call(SYS_exit_group, status);
}

pid_t getpid() { return system_call(SYS_getpid); }

// The drivers have these, where there are drivers.
[[gnu::weak]] bool vole_has_secure_random();
[[gnu::weak]] void vole_fill_random(uint8_t* bytes, size_t count);

int getentropy(void* bytes, size_t count) {
  if (vole_has_secure_random == nullptr || !vole_has_secure_random()) return fail(ENOSYS);
  if (count > 256) return fail(EIO);
  vole_fill_random(static_cast<uint8_t*>(bytes), count);
  return 0;
}

// This is how abort ends. The status is what a shell would report.
int kill(pid_t /*process*/, int signal) {
  if (signal != 0) _exit(128 + signal);
  return 0;
}

int clock_gettime(clockid_t clock, timespec* time) {
  if (!is_clock(clock)) return fail(EINVAL);
  vole::LinuxTime now{};
  const long result = read_clock(clock, now);
  if (const int64_t offset = __atomic_load_n(&date_offset, __ATOMIC_RELAXED);
      clock == CLOCK_REALTIME && offset != 0) {
    const uint64_t total = now.seconds * second + now.nanoseconds + offset;
    now = {static_cast<int64_t>(total / second), static_cast<int64_t>(total % second)};
  }
  *time = {now.seconds, static_cast<long>(now.nanoseconds)};
  return result;
}

int clock_settime(clockid_t clock, const timespec* time) {
  constexpr int64_t latest = 9'000'000'000;  // Nanoseconds from 1970 overflow in 2262.
  if (clock != CLOCK_REALTIME || !is_valid(*time) || time->tv_sec > latest) return fail(EINVAL);
  vole::LinuxTime now{};
  const long result = read_clock(clock, now);
  __atomic_store_n(&date_offset, (time->tv_sec - now.seconds) * second + time->tv_nsec - now.nanoseconds,
                   __ATOMIC_RELAXED);
  return result;
}

int settimeofday(const timeval* time, const struct timezone* /*zone*/) {
  if (time == nullptr) return 0;
  if (time->tv_usec < 0 || time->tv_usec >= 1'000'000) return fail(EINVAL);
  const timespec precise{time->tv_sec, time->tv_usec * 1000};
  return clock_settime(CLOCK_REALTIME, &precise);
}

int gettimeofday(timeval* time, void* /*zone*/) {
  timespec now{};
  const int result = clock_gettime(CLOCK_REALTIME, &now);
  if (time != nullptr) *time = {now.tv_sec, now.tv_nsec / 1000};
  return result;
}

clock_t times(tms* spent) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  *spent = {.tms_utime =
                static_cast<clock_t>(now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / (second / CLOCKS_PER_SEC))};
  return spent->tms_utime;
}

// Blocks the thread, with all its tasks. Nothing cuts it short.
int nanosleep(const timespec* delay, timespec* /*remaining*/) {
  if (!is_valid(*delay)) return fail(EINVAL);
  constexpr int64_t longest = INT64_MAX / second - 1;
  const int64_t seconds = delay->tv_sec < longest ? delay->tv_sec : longest;
  vole::block(vole::sleep(vole::seconds(seconds) + vole::nanoseconds(delay->tv_nsec)));
  return 0;
}

int usleep(useconds_t microseconds) {
  vole::block(vole::sleep(vole::microseconds(microseconds)));
  return 0;
}

unsigned sleep(unsigned seconds) {
  vole::block(vole::sleep(vole::seconds(seconds)));
  return 0;
}
}
