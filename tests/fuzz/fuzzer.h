// A fuzzer defines `take`. Any input may be refused with an Error; anything else that goes wrong is a
// finding.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "support/error.h"

namespace vole::fuzz {

void take(std::string_view input);

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

// Returns whether the reader accepted its input.
template <typename Reader>
bool accepts(const Reader& reader) {
  try {
    reader();
    return true;
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal gives its reason");
    return false;
  }
}

}  // namespace vole::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one source.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  vole::fuzz::take({reinterpret_cast<const char*>(data), size});
  return 0;
}
