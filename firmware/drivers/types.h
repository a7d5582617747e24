// What all drivers share. docs/drivers.md describes them.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace vole {

// goroot/machine/errors.go counts the same way.
enum class Error : uint8_t {
  none,
  invalid_pin,      // the peripheral cannot reach this pin
  invalid_setting,  // a speed, period, format or address that the chip cannot make
  not_configured,
  no_device,     // nothing acknowledged the address
  refused,       // the device did not acknowledge a byte
  bus_fault,     // a line is held low, or another controller took the bus
  timeout,       // the transfer made no progress for too long
  busy,          // the caller cannot wait, and someone else has the bus
  too_long,      // more bytes than the driver can copy for DMA
  out_of_range,  // outside the flash that is free for data
};

// Memory that a driver reads or fills: an array, or anything with data() and size(). It stands in for
// std::span, whose header would slow every build.
template <typename Byte>
struct Span {
  Byte* data = nullptr;
  size_t size = 0;

  constexpr Span() = default;
  constexpr Span(Byte* first, size_t count) : data(first), size(count) {}
  template <size_t count>
  constexpr Span(Byte (&array)[count]) : data(array), size(count) {}
  template <typename Container>
    requires requires(Container& bytes) { static_cast<Byte*>(bytes.data()); }
  constexpr Span(Container&& bytes) : data(bytes.data()), size(bytes.size()) {}

  [[nodiscard]] constexpr Span from(size_t offset) const {
    return offset < size ? Span(data + offset, size - offset) : Span();
  }
};

using Bytes = Span<const uint8_t>;
using Buffer = Span<uint8_t>;

// The characters of a C string.
inline Bytes text(const char* characters) {
  return {reinterpret_cast<const uint8_t*>(characters), __builtin_strlen(characters)};
}

constexpr size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

}  // namespace vole
