#pragma once

#include <cstdint>

namespace vole::sim {

constexpr uint32_t low_mask(unsigned width) { return static_cast<uint32_t>((uint64_t{1} << width) - 1); }

constexpr bool bit(uint64_t value, unsigned index) { return ((value >> index) & 1) != 0; }

// Bits `high` down to `low`, as manuals number them.
constexpr uint32_t bits(uint32_t value, unsigned high, unsigned low) {
  return (value >> low) & low_mask(high - low + 1);
}

// A word with only bit `index` set if `on`, and zero otherwise.
constexpr uint32_t flag(bool on, unsigned index) { return static_cast<uint32_t>(on) << index; }

constexpr int32_t as_signed(uint32_t value) { return static_cast<int32_t>(value); }

constexpr uint32_t sign_extend(uint32_t value, unsigned width) {
  return static_cast<uint32_t>(as_signed(value << (32 - width)) >> (32 - width));
}

// `old` with the bits of `mask` taken from `value`.
constexpr uint32_t merge_bits(uint32_t old, uint32_t value, uint32_t mask) {
  return (old & ~mask) | (value & mask);
}

template <typename Word>
constexpr void set_bit(Word& word, unsigned index, bool on) {
  word = (word & ~(Word{1} << index)) | (static_cast<Word>(on) << index);
}

}  // namespace vole::sim
