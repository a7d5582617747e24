// picolibc's setjmp for ARM forgets the FPU's registers, and its jmp_buf has no room for them. Ours has other
// symbols, so that code compiled elsewhere with the smaller jmp_buf still gets picolibc's.
#pragma once

#ifdef __ARM_FP
typedef int jmp_buf[26];  // NOLINT(modernize-use-using): C includes this too.
#pragma redefine_extname setjmp vole_setjmp
#pragma redefine_extname longjmp vole_longjmp
#else
#include_next <machine/setjmp.h>
#endif
