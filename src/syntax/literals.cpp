#include "syntax/literals.h"

#include <charconv>

#include "syntax/unicode.h"

namespace vole::syntax {
namespace {

struct Escape {
  char32_t value = 0;
  bool is_byte = true;  // Otherwise a code point, which a string holds as UTF-8.
};

// Removes the escape sequence that `text` starts with.
Escape take_escape(std::string_view& text) {
  const auto number = [&](size_t first, size_t digits, int base) {
    uint32_t value = 0;
    std::from_chars(&text[first], &text[first] + digits, value, base);
    text.remove_prefix(first + digits);
    return static_cast<char32_t>(value);
  };
  constexpr std::string_view letters = "abfnrtv\\'\"";
  constexpr std::u32string_view meanings = U"\a\b\f\n\r\t\v\\'\"";
  if (const size_t simple = letters.find(text[1]); simple != std::string_view::npos) {
    text.remove_prefix(2);
    return {meanings[simple]};
  }
  switch (text[1]) {
    case 'x': return {number(2, 2, 16)};
    case 'u': return {number(2, 4, 16), false};
    case 'U': return {number(2, 8, 16), false};
    default: return {number(1, 3, 8)};
  }
}

}  // namespace

std::string string_value(std::string_view literal) {
  std::string_view text = literal.substr(1, literal.size() - 2);
  std::string value;
  if (literal.front() == '`') {
    value = text;
    std::erase(value, '\r');
    return value;
  }
  for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\')) {
    value += text.substr(0, at);
    text.remove_prefix(at);
    const Escape escape = take_escape(text);
    if (escape.is_byte) {
      value += static_cast<char>(escape.value);
    } else {
      append_character(value, escape.value);
    }
  }
  value += text;
  return value;
}

char32_t rune_value(std::string_view literal) {
  std::string_view text = literal.substr(1);
  return text.front() == '\\' ? take_escape(text).value : first_character(text).code;
}

bool is_exported(std::string_view name) {
  if (name.empty()) return false;
  if (static_cast<unsigned char>(name[0]) < 0x80) return name[0] >= 'A' && name[0] <= 'Z';
  return is_unicode_upper(first_character(name).code);
}

}  // namespace vole::syntax
