// picolibc declares the POSIX clocks only for systems that say they have them.
#pragma once

#define _POSIX_TIMERS 200809L
#define _POSIX_MONOTONIC_CLOCK 200809L

#include_next <time.h>
