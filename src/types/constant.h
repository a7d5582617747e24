#pragma once

#include <cstdint>
#include <string>

namespace vole::types {

// An exact compile-time value. The accessors read a value that the checker has found representable.
class Constant {
 public:
  bool as_bool() const;
  bool is_string() const;
  const std::string& as_string() const;
  uint64_t as_bits() const;          // The low 64 bits, in two's complement, of a whole number of any kind.
  double real_part(int bits) const;  // Rounded once, to a float of 32 or 64 bits.
  double imaginary_part(int bits) const;
  std::string to_string() const;
};

}  // namespace vole::types
