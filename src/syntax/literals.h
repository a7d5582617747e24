#pragma once

#include <string>
#include <string_view>

namespace vole::syntax {

// The values of well-formed literals, given as written.
std::string string_value(std::string_view literal);
char32_t rune_value(std::string_view literal);

// Whether the identifier starts with an upper-case letter.
bool is_exported(std::string_view name);

}  // namespace vole::syntax
