// A layout says which words of an object are pointers, as a pattern of bits that repeats to the object's end.
// goroot/internal/abi/type.go defines the encoding: a short pattern stands in the layout word itself, and a
// long one in a table that the word points to.
#pragma once

#include <stdint.h>

namespace vole {

inline constexpr uintptr_t layout_is_short = 1;
inline constexpr int layout_length_shift = 1;
inline constexpr uintptr_t layout_length_mask = 31;
inline constexpr int layout_pattern_shift = 6;

// The pattern has a bit for each of `words` words, lowest first.
[[gnu::always_inline]] constexpr uintptr_t short_layout(uint32_t words, uint32_t pattern) {
  return layout_is_short | words << layout_length_shift | pattern << layout_pattern_shift;
}

inline constexpr uintptr_t layout_no_pointers = 0;
inline constexpr uintptr_t layout_all_pointers = short_layout(1, 0b1);

}  // namespace vole
