#pragma once

#ifdef __cplusplus
extern "C" {
#endif

struct Pair {
  int low;
  int high;
};

int from_c(void);
int from_cxx(void);
int sum_of_three(int source);

#ifdef __cplusplus
}
#endif
