// Typed access to registers. The headers under "registers/" are generated from a chip's table in these terms:
//
//   using namespace rp::Uart0;
//   rp::uart0.uartibrd().write(Uartibrd::BaudDivint{67});
//   rp::uart0.uartlcr_h().modify(UartlcrH::Wlen{3}, UartlcrH::Fen{1});
//   while (rp::uart0.uartfr().get<Uartfr::Txff>()) {}
//
// A field of another register does not compile, nor does a write to what can only be read.
#pragma once

#include <stdint.h>

namespace vole {

enum class Access : uint8_t { read_write, read_only, write_only };

// A value for one field. Bits that do not fit are dropped.
template <typename RegisterTag, uint32_t first_bit, uint32_t width, Access field_access>
struct Field {
  using Self = Field;
  using Owner = RegisterTag;
  static constexpr Access access = field_access;
  static constexpr uint32_t lsb = first_bit;
  static constexpr uint32_t mask = static_cast<uint32_t>(((uint64_t{1} << width) - 1) << first_bit);

  uint32_t value;

  [[gnu::always_inline]] constexpr uint32_t bits() const { return value << lsb & mask; }
};

template <typename F, typename Tag>
concept FieldOf = __is_same(typename F::Owner, Tag);

template <typename F, typename Tag>
concept WritableFieldOf = FieldOf<F, Tag> && F::access != Access::read_only;

template <typename Tag, typename Word, Access access>
struct Register {
  uintptr_t address;

  [[gnu::always_inline]] Word read() const { return word(); }

  template <FieldOf<Tag> F>
  [[gnu::always_inline]] uint32_t get() const {
    return (read() & F::mask) >> F::lsb;
  }

  // Whether a field has this value.
  template <FieldOf<Tag> F>
  [[gnu::always_inline]] bool is(F field) const {
    return (read() & F::mask) == field.bits();
  }

  [[gnu::always_inline]] void write_word(Word bits) const
    requires(access != Access::read_only)
  {
    word() = bits;
  }

  // The fields that are not named become zero.
  template <WritableFieldOf<Tag>... F>
  [[gnu::always_inline]] void write(F... fields) const {
    word() = (0 | ... | fields.bits());
  }

  // The fields that are not named keep their value, flags that a write would clear included. Not atomic.
  template <WritableFieldOf<Tag>... F>
  [[gnu::always_inline]] void modify(F... fields) const
    requires(access == Access::read_write)
  {
    uint32_t unchanged = (read() & ~Tag::inert_as_zero) | Tag::inert_as_one;
    word() = (unchanged & ~(0 | ... | F::mask)) | (0 | ... | fields.bits());
  }

  // The register of the same kind that lies `index` times `stride` bytes on, for tables that list each apart.
  [[gnu::always_inline]] constexpr Register at(uint32_t index, uint32_t stride = sizeof(Word)) const {
    return {address + index * stride};
  }

 private:
  [[gnu::always_inline]] volatile Word& word() const { return *reinterpret_cast<volatile Word*>(address); }
};

}  // namespace vole
