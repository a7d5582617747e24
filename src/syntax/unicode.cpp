#include "syntax/unicode.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace vole::syntax {

Character first_character(std::string_view text) {
  const auto length = static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  int32_t size = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, size, length, code);
  if (code < 0) return {U'\uFFFD', 1, false};
  return {static_cast<char32_t>(code), static_cast<size_t>(size), true};
}

void append_character(std::string& text, char32_t code) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  text.append(bytes.data(), size);
}

bool is_unicode_letter(char32_t code) { return u_isalpha(static_cast<UChar32>(code)) != 0; }
bool is_unicode_digit(char32_t code) { return u_isdigit(static_cast<UChar32>(code)) != 0; }
bool is_unicode_upper(char32_t code) { return u_isupper(static_cast<UChar32>(code)) != 0; }

std::string describe_character(char32_t code) {
  std::array<char, 16> number{};
  std::string text(number.data(),
                   std::snprintf(number.data(), number.size(), "U+%04X", static_cast<unsigned>(code)));
  if (u_isprint(static_cast<UChar32>(code)) != 0) {
    text += " '";
    append_character(text, code);
    text += "'";
  }
  return text;
}

}  // namespace vole::syntax
