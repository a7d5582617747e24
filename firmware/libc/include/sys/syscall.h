// The system calls that the kernel serves, numbered as Linux numbers them for RV32.
#pragma once

#define SYS_close 57
#define SYS_read 63
#define SYS_write 64
#define SYS_exit 93
#define SYS_exit_group 94
#define SYS_getpid 172
#define SYS_clock_gettime64 403

#ifdef __cplusplus
extern "C" {
#endif

// Takes up to three arguments. On failure it sets errno and returns -1; an unknown number gives ENOSYS.
long syscall(long number, ...);

#ifdef __cplusplus
}
#endif
