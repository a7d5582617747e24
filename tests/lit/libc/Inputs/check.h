#pragma once

#include <stdio.h>

// Prints only failures, so that a test's expected output stays short.
#define EXPECT(condition) \
  ((condition) ? (void)0 : (void)printf("failed, line %d: %s\n", __LINE__, #condition))
