// In C++, picolibc's two declarations of malloc agree only in this order.
#pragma once

#include <stdlib.h>

#include_next <malloc.h>
