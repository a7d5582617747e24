#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace vole::syntax {

struct Character {
  char32_t code = 0;
  size_t size = 0;  // In bytes; 1 if invalid.
  bool valid = false;
};

// The first character of UTF-8 text, which must not be empty.
Character first_character(std::string_view text);
void append_character(std::string& text, char32_t code);

// The classes of the specification's "Characters" section.
bool is_unicode_letter(char32_t code);
bool is_unicode_digit(char32_t code);
bool is_unicode_upper(char32_t code);

// Such as "U+003F '?'".
std::string describe_character(char32_t code);

}  // namespace vole::syntax
